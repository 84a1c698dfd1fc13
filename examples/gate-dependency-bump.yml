# Fails a pull request whose new pins bring a known issue to the code.
# Copy it to .github/workflows/, and fill in OWNER and COMMIT. They are written out, since a
# fork's pull request is given no repository variables. For a lock file, replace requirements.txt
# in its three places.
name: TensorFlow upgrade gate

on:
  pull_request:
    paths: [requirements.txt]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - name: Check out the pull request
        uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          path: head
          persist-credentials: false
      # All of it, because a requirements file may include others.
      - name: Check out its base
        uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          persist-credentials: false
      - name: Check out tfrepro
        uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          repository: OWNER/tfrepro
          ref: COMMIT
          path: tfrepro
          persist-credentials: false
      - uses: ./tfrepro # zizmor: ignore[self-repository] (it is the checkout above)
        with:
          working-directory: head
          from: ../base/requirements.txt
          to: requirements.txt
