from transformers import BertConfig, TFBertModel

sizes = {"hidden_size": 4, "intermediate_size": 4, "num_attention_heads": 1}
model = TFBertModel(BertConfig(vocab_size=8, num_hidden_layers=1, **sizes))
assert model.config.hidden_size == 4
