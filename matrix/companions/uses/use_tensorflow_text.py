import tensorflow_text as text

tokens = text.WhitespaceTokenizer().tokenize(text.case_fold_utf8(["Two Words"]))
assert tokens.to_list() == [[b"two", b"words"]], tokens
