name: tfrepro gate
description: Say which known TensorFlow and Keras issues an upgrade brings to your code.

inputs:
  from:
    description: The stack before the move, as a version, pins, or a requirements or lock file.
    required: true
  to:
    description: The stack after the move.
    required: true
  paths:
    description: The files and folders to check, one a line.
    default: .
  working-directory:
    description: The top of the repository's checkout. All paths are relative to it.
    default: .
  sarif-file:
    description: Where to write SARIF as well, if anywhere.
    default: ""

outputs:
  status:
    description: 0 nothing found, 1 findings, 2 bad input, 3 could not test. Any but 0 fails the step.
    value: ${{ steps.gate.outputs.status }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: "3.14" # the newest grammar, so that all of Python 3 parses
        update-environment: false
    - id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE_PYTHON: ${{ steps.python.outputs.python-path }}
        GATE_FROM: ${{ inputs.from }}
        GATE_TO: ${{ inputs.to }}
        GATE_PATHS: ${{ inputs.paths }}
        GATE_SARIF: ${{ inputs.sarif-file }}
      run: |
        # -I keeps the code under test off sys.path, where its pip.py or venv.py would be run.
        venv="$RUNNER_TEMP/tfrepro"
        # setup-python would set this for every later step. In a container, Python needs it to start.
        prefix="$(dirname "$(dirname "$GATE_PYTHON")")"
        export LD_LIBRARY_PATH="$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$GATE_PYTHON" -I -m venv "$venv"
        python="$venv/bin/python"
        [ -e "$python" ] || python="$venv/Scripts/python.exe"
        "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

        paths=()
        while IFS= read -r path; do
          case "$path" in
            "") ;;
            -*) paths+=("./$path") ;;
            *) paths+=("$path") ;;
          esac
        done <<< "$GATE_PATHS"
        gate() {
          "$python" -I -m tfrepro gate --from="$GATE_FROM" --to="$GATE_TO" --format="$1" "${paths[@]}"
        }

        status=0
        gate github || status=$?
        if [ "$status" != 2 ]; then
          gate markdown >> "$GITHUB_STEP_SUMMARY" || true
          [ -z "$GATE_SARIF" ] || gate sarif > "$GATE_SARIF" || true
        fi
        echo "status=$status" >> "$GITHUB_OUTPUT"
        exit "$status"
