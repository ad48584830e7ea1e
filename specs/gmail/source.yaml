version: 1
# Google's Discovery document at revision 20260413, as its Dart client keeps it. Google itself serves only the newest.
sources:
  - from: https://raw.githubusercontent.com/google/googleapis.dart/444fd6c82825/discovery/googleapis/gmail__v1.json
    sha256: 0061314296f8f0bf24b1b9e16871813588c6803c15eee2face566f298920a1da
    track: https://gmail.googleapis.com/$discovery/rest?version=v1
