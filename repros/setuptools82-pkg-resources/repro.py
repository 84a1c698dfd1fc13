from tensorboard import default  # the first thing that the `tensorboard` command does

assert default.get_plugins()
