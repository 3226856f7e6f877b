formatVersion: 1
sources:
  tables:
    kind: tables
  documents:
    kind: documents
tools:
  search_series:
    source: tables
    operation: search_series
    inputs:
      query: query
      limit: limit
  get_series_metadata:
    source: tables
    operation: get_series_metadata
    inputs:
      idno: idno
  get_observations:
    source: tables
    operation: get_observations
    inputs:
      idno: idno
      ref_area: ref_area
      start_period: start_period
      end_period: end_period
      latest: latest
      sex: breakdown:SEX
  list_code_values:
    source: tables
    operation: list_code_values
    inputs:
      codelist: codelist
      language: language
      query: query
  search_docs:
    source: documents
    operation: search_docs
    inputs:
      query: query
      limit: limit
  query_docs:
    source: documents
    operation: query_docs
    inputs:
      command: command
resources:
  stats://codelists:
    source: tables
    operation: codelists
  stats://release-calendar:
    source: tables
    operation: release-calendar
