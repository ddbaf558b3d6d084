# For projects/zvfuzz in OSS-Fuzz's repository. The values in capitals are to be filled in.
homepage: REPOSITORY_URL
main_repo: REPOSITORY_URL
primary_contact: CONTACT_EMAIL
language: c++
base_os_version: ubuntu-24-04
# The mutator and the table-state feedback use libFuzzer's own interfaces.
fuzzing_engines:
  - libfuzzer
sanitizers:
  - address
  - undefined
