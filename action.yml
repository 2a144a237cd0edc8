name: Loopboard prove
description: Judges whether a branch's tests prove its change, and writes the verdict to the job's summary.

inputs:
  base:
    description: The branch or commit that the work started from. Check out with fetch-depth 0, so that it is there.
    default: origin/${{ github.base_ref || github.event.repository.default_branch }}
  kind:
    description: What the work claims to be. One of task, fix, chore and experiment.
    default: task
  working-directory:
    description: The project's folder.
    default: .

outputs:
  exit-code:
    description: 0 proven or checked, 1 failed, 11 a person has to decide, 5 the checks could not run, 2 wrong input.
    value: ${{ steps.prove.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Build Loopboard
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/build.js" server sandbox

    # Since Ubuntu 24.04, only a program with a profile may make a user namespace.
    - name: Let the sandbox start
      if: runner.os == 'Linux' && runner.environment == 'github-hosted'
      shell: bash
      run: |
        if grep -qsx 1 /proc/sys/kernel/apparmor_restrict_unprivileged_userns && [ "$(id -u)" != 0 ]; then
          echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | sudo apparmor_parser -r
        fi

    - name: Prove
      id: prove
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        KIND: ${{ inputs.kind }}
      run: |
        # The runner would obey a workflow command in what a test printed.
        token=$(node -p 'crypto.randomUUID()')
        echo "::stop-commands::$token"
        code=0
        node "$GITHUB_ACTION_PATH/bin/loopboard.js" prove --base="$BASE" --kind="$KIND" --summary="$GITHUB_STEP_SUMMARY" 2>&1 || code=$?
        echo "::$token::"
        echo "exit-code=$code" >> "$GITHUB_OUTPUT"
        exit "$code"
