"""The packages around TensorFlow: which release of each works on which stack."""
