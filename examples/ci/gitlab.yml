# Include in .gitlab-ci.yml. It checks a suite in four shards, and merges them into one report.
# For your own renderer's screenshots, draw them first and use "regress compare goldens shots" in place of "regress check".
.regress:
  image: golang:1.26
  before_script:
    - go install github.com/regress/regress/cmd/regress@latest # better, the version that made your goldens

pictures-shard:
  extends: .regress
  parallel: 4
  script:
    # Status 1 is a difference, which the merge reports.
    - regress check --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --report "out/shards/$CI_NODE_INDEX" --pending out/pending || [ $? = 1 ]
  artifacts:
    when: always
    expire_in: 1 day
    paths: [out/]

pictures:
  extends: .regress
  needs: [pictures-shard]
  when: always
  script:
    - regress report out/shards/* --report out/report --junit out/report/junit.xml
  # Unpack these in your checkout, and the report's approve commands work there.
  artifacts:
    when: always
    paths: [out/report/, out/pending/]
    reports:
      junit: out/report/junit.xml
