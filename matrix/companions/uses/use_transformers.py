import tensorflow as tf
import transformers

sizes = {"hidden_size": 4, "intermediate_size": 4, "num_attention_heads": 1, "num_hidden_layers": 1}
model = transformers.TFBertForSequenceClassification(transformers.BertConfig(vocab_size=8, **sizes))
assert model(tf.constant([[1, 2, 3]])).logits.shape == (1, 2)
model.compile(tf.keras.optimizers.Adam())
