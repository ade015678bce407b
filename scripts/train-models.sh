#!/usr/bin/env bash
# Rebuilds models/svm.phm and models/han.phm. docs/model-card.md describes the data folder and the method.
#
#   PEERHINT_DATA=DIR scripts/train-models.sh
#
# It takes about an hour on two cores, nearly all of it the teacher's. The teacher is kept in the cache folder: delete it
# there to train it again. An interrupted run resumes.
set -euo pipefail
cd "$(dirname "$0")/.."

reviews="${PEERHINT_DATA:?Set PEERHINT_DATA to the data folder that docs/model-card.md describes}/reviews"
teachers="${PEERHINT_CACHE:-$HOME/.cache/peerhint}/teachers"
mkdir -p "$teachers"

peerhint() {
  if [[ -n "${PEERHINT_BIN:-}" ]]; then "$PEERHINT_BIN" "$@"; else cargo run --release --quiet -- "$@"; fi
}

peerhint train "$reviews/expertiza-train.csv" --method svm --label problem,suggestion,praise -o models/svm.phm

if [[ ! -f "$teachers/teacher.phm" ]]; then
  # Short conference-review sentences, with a negative one as a problem and a positive one as praise.
  {
    echo text,problem,praise
    awk 'length <= 200' "$reviews/iclr.csv" | tr -d '\r' | sed -n 's/,negative$/,1,/p; s/,positive$/,0,1/p'
  } >"$teachers/iclr-polar.csv"
  peerhint train "$reviews/expertiza-train.csv" corpus/train/{general,humanities,science,studio}.csv \
    "$teachers/iclr-polar.csv" --untagged-no harsh \
    --method encoder --encoder sentence-transformers/all-MiniLM-L12-v2 --set epochs=2,frozen-layers=2,rate=0.00012 \
    -o "$teachers/teacher.phm"
fi

peerhint train "$reviews/expertiza-train.csv" corpus/train/*.csv --untagged-no harsh \
  --method han --teacher "$teachers/teacher.phm" \
  --unlabelled "$reviews/other-courses-unlabelled.csv" --unlabelled "$reviews/iclr.csv" \
  --set epochs=10,rate=0.004,table-rate=1,dropout=0.2,head-dropout=0.1 \
  --set vocabulary=14000,variations=40000,teacher-share=0.6 \
  -o models/han.phm
