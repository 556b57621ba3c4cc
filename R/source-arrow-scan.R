# Opening one part of an Arrow source, after checking that its columns are what they should be.

#' A scanner of a part's columns, which are doubles once cast to `handle$known$cast`
#' @param part One of a source's `parts`.
#' @param handle The source's handle.
#' @noRd
part_scanner <- function(part, handle) {
  data <- part_dataset(part, handle)
  known <- handle$known
  read <- part$read
  # Checking a thousand columns takes longer than reading a small file.
  if (!identical(known$read, read) || !known$checked$Equals(data$schema)) {
    known$projection <- projection_of(handle$columns[read])
    scanned <- arrow::Scanner$create(data, known$projection)$schema
    check_column_types(handle$columns[read], scanned, data, part$argument)
    doubles <- with_doubles(scanned, TRUE)
    known$cast <- if (!doubles$Equals(scanned)) doubles
    known$checked <- data$schema
    known$read <- read
  }
  # By default Arrow would fetch every row group of a Parquet file at once.
  options <- if (identical(handle$format$type, "parquet")) {
    arrow::FragmentScanOptions$create(
      "parquet", use_buffered_stream = TRUE, buffer_size = 2^16, pre_buffer = FALSE
    )
  }
  arrow::Scanner$create(
    data, known$projection, if (part$filtered) handle$filter else TRUE,
    batch_size = min(part$lines, 2^20), fragment_scan_options = options
  )
}

#' Some columns as a scanner takes them: all as names, or all as expressions
#' @inheritParams new_arrow_handle
#' @noRd
projection_of <- function(columns) {
  plain <- vapply(columns, is.character, NA)
  if (all(plain)) return(unlist(columns, use.names = FALSE))
  columns[plain] <- lapply(columns[plain], arrow::Expression$field_ref)
  stats::setNames(columns, seq_along(columns))
}

#' A data frame with no rows, which shows a schema's types without an object for each field
#' @param schema A schema.
#' @noRd
empty_frame <- function(schema) arrow::Table$create(schema = schema)$to_data_frame()

#' What makes a dataset of a part's one file
#' @inheritParams part_scanner
#' @noRd
file_factory <- function(part, handle) {
  create <- arrow::FileSystemDatasetFactory$create
  fields <- path_fields(part, handle)
  if (length(fields) == 0L) {
    return(create(handle$filesystem, paths = part$file, format = handle$format))
  }
  others <- setdiff(part$siblings, basename(part$file))
  # Arrow warns that Hive's style needs no base, but without one it would skip the folder's name.
  suppressWarnings(create(
    handle$filesystem, arrow::FileSelector$create(dirname(part$file)), format = handle$format,
    partitioning = arrow::HivePartitioning$create(arrow::schema(fields)),
    factory_options = list(partition_base_dir = "/", selector_ignore_prefixes = c(others, "/"))
  ))
}

#' The fields that are read from a part's path. A plain handle reads only columns, as doubles.
#' @inheritParams part_scanner
#' @noRd
path_fields <- function(part, handle) {
  if (is.null(handle$data)) {
    lapply(intersect(part$keys, unlist(handle$fields)), arrow::field, arrow::float64())
  } else {
    lapply(part$keys, function(key) handle$data$schema[[key]])
  }
}

#' The data of a part
#' @inheritParams part_scanner
#' @noRd
part_dataset <- function(part, handle) {
  if (is.null(part$file)) return(handle$data)
  factory <- file_factory(part, handle)
  schema <- factory$Inspect()
  handle$known$schema <- schema
  needed <- c(unlist(handle$fields[part$read]), fields_of(handle$filter))
  found <- names(schema)
  check_same_columns(found[!found %in% part$keys], intersect(needed, part$header), part)
  data <- factory$Finish(if (is_text(handle)) declared_schema(part, handle) else schema)
  if (length(data$files) != 1L) abort_changed(part$argument)
  data
}

#' Whether a source's files are text, which records neither its types nor its number of rows
#' @param handle The source's handle.
#' @noRd
is_text <- function(handle) isTRUE(handle$format$type %in% c("csv", "json"))

#' The dataset's schema; for text, with doubles for columns of whole or no numbers
#'
#' Arrow guesses types from the first rows, and would refuse a later "1.5". Fields that are computed
#' with or filtered on stay as they are, since a double can't hold every long integer.
#' @inheritParams part_scanner
#' @noRd
declared_schema <- function(part, handle) {
  if (!is_text(handle)) return(handle$data$schema)
  if (is.null(handle$known$text_schema)) {
    exact <- c(unlist(handle$fields[!handle$plain]), fields_of(handle$filter))
    read <- setdiff(intersect(unlist(handle$fields), part$header), exact)
    schema <- handle$data$schema
    is_narrow <- function(column) inherits(column, c("integer", "integer64", "vctrs_unspecified"))
    narrow <- names(schema) %in% read & vapply(empty_frame(schema), is_narrow, NA)
    handle$known$text_schema <- with_doubles(schema, narrow)
  }
  handle$known$text_schema
}

#' A schema in which some fields are doubles
#' @param schema A schema.
#' @param chosen Logical vector: one for each field, or `TRUE` for all.
#' @noRd
with_doubles <- function(schema, chosen) {
  if (!any(chosen)) return(schema)
  if (all(chosen)) {
    doubles <- stats::setNames(rep(list(double()), length(schema)), names(schema))
    return(arrow::record_batch(list2DF(doubles))$schema)
  }
  fields <- schema$fields
  fields[chosen] <- lapply(names(schema)[chosen], arrow::field, arrow::float64())
  arrow::schema(fields)
}

#' Require a file to have the columns that the first file has
#' @param found,needed Character vectors: its fields, and those that are read.
#' @param part One of a source's `parts`.
#' @noRd
check_same_columns <- function(found, needed, part) {
  absent <- setdiff(needed, found)
  added <- setdiff(found, part$header)
  if (!is.null(part$watched)) added <- intersect(added, part$watched)
  repeated <- intersect(found[duplicated(found)], needed)
  list_of <- function(names) paste(plural("column", length(names)), enumerate(backticks(names)))
  problems <- c(
    x = if (length(absent) > 0L) sprintf("One lacks the %s.", list_of(absent)),
    x = if (length(added) > 0L) sprintf("One has the %s, which the first lacks.", list_of(added)),
    x = if (length(repeated) > 0L) sprintf("One repeats the %s.", list_of(repeated))
  )
  if (is.null(problems)) return(invisible())
  abort_prism(
    "schema", sprintf("The files of `%s` must have the same columns, once each.", part$argument),
    problems, i = "Use `select()` to pick columns that every file has."
  )
}

#' Require some columns to be numbers
#' @inheritParams new_arrow_handle
#' @param schema Their schema.
#' @param data A dataset or table.
#' @param argument String.
#' @noRd
check_column_types <- function(columns, schema, data, argument) {
  # Labelled numbers come back with their class. SPSS's are left out: some stand for missing values.
  numbers <- c("numeric", "integer", "integer64", "logical", "vctrs_unspecified", "labelled",
               "haven_labelled")
  holds_numbers <- function(column) class(column)[[1L]] %in% numbers && !is.character(column)
  wrong <- !vapply(empty_frame(schema), holds_numbers, NA)
  if (!any(wrong)) return(invisible())
  first_rows <- utils::head(arrow::Scanner$create(data, projection_of(columns[wrong])), 1e5)
  values <- as.list(arrow::as_arrow_table(first_rows)$to_data_frame())
  abort_non_numeric_columns(
    stats::setNames(values, names(columns)[wrong]), seq_along(values), argument,
    "select(%s, where(is.numeric))"
  )
}
