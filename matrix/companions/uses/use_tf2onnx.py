import tensorflow as tf
import tf2onnx

inputs = tf.keras.Input((2,))
model = tf.keras.Model(inputs, tf.keras.layers.Dense(3, "relu")(inputs))
converted, _ = tf2onnx.convert.from_keras(model, [tf.TensorSpec([None, 2], name="x")])
operations = [node.op_type for node in converted.graph.node]
assert "Relu" in operations, operations
