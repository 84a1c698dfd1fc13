import glob

import tensorflow as tf

FILES = 20

v1 = getattr(tf.compat, "v1", tf)
for index in range(FILES):
    open("%03d.jpg" % index, "w").close()
    open("%03d.png" % (FILES - 1 - index), "w").close()

with tf.Graph().as_default(), v1.Session() as session:
    images = v1.data.Dataset.from_tensor_slices(sorted(glob.glob("./*.jpg")))
    masks = v1.data.Dataset.from_tensor_slices(sorted(glob.glob("./*.png")))
    pairs = v1.data.Dataset.zip((images, masks)).batch(FILES)
    names = session.run(pairs.make_one_shot_iterator().get_next())

paired = [image[:-4] == mask[:-4] for image, mask in zip(*names)] == [True] * FILES
assert paired, "each image is zipped with its own mask: expected True, got False"
