import tensorflow as tf
import tensorflow_datasets as tfds
import tensorflow_datasets.core  # the line above hides why it fails

tfds.core.utils.gcs_utils._is_gcs_disabled = True  # it would look for a prepared copy online


class Numbers(tfds.core.GeneratorBasedBuilder):
    VERSION = tfds.core.Version("1.0.0")

    def _info(self):
        return tfds.core.DatasetInfo(
            builder=self, features=tfds.features.FeaturesDict({"x": tf.int64})
        )

    def _split_generators(self, downloads):
        return {"train": self._generate_examples()}

    def _generate_examples(self):
        return ((number, {"x": number}) for number in range(3))


builder = Numbers(data_dir="data")
builder.download_and_prepare(download_config=tfds.download.DownloadConfig(try_download_gcs=False))
numbers = sorted(int(example["x"]) for example in builder.as_dataset(split="train"))
assert numbers == [0, 1, 2], numbers
