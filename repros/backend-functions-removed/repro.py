try:
    from tf_keras import backend as K
except ImportError:
    from keras import backend as K

errors = K.variable([1.0, -3.0])
loss = K.eval(K.mean(K.square(errors)))
assert loss == 5.0, loss
