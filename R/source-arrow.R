# Arrow datasets and dplyr queries on them. Each file is a part, scanned on its own: that bounds how
# far Arrow reads ahead, lets errors name the file, and gives workers something to share out.

#' Describe an Arrow dataset, table or query
#' @param x An Arrow object, or a dplyr query on one.
#' @param argument String.
#' @noRd
arrow_source <- function(x, argument) {
  check_installed("arrow", "read Arrow data")
  handle <- arrow_handle(x, argument)
  source <- new_source("arrow_source", argument, NA_integer_, length(handle$columns),
                       names(handle$columns))
  source$handle <- handle
  # Arrow can't serialise expressions or the options of a text format.
  if (all(handle$plain) && isTRUE(handle$format$type %in% c("parquet", "ipc")) &&
        inherits(handle$filesystem, "LocalFileSystem")) {
    source$reopen <- list(plain_arrow_handle, handle$format$type, handle$columns)
  }
  source
}

#' What reading needs: the `data`, its `columns` and `filter`, and for files their `format` and
#' `filesystem`
#' @inheritParams arrow_source
#' @noRd
arrow_handle <- function(x, argument) {
  query <- if (inherits(x, "arrow_dplyr_query")) unclass(x)
  data <- if (is.null(query)) x else query$.data
  filter <- if (is.null(query)) TRUE else query$filtered_rows
  # slice_sample() filters by random numbers, which would differ between passes.
  sampled <- !isTRUE(filter) && grepl("_random_along(", filter$ToString(), fixed = TRUE)
  if (!inherits(data, c("Dataset", "ArrowTabular")) || length(query$arrange_vars) > 0L || sampled) {
    abort_prism(
      "type", sprintf("`%s` must be an Arrow dataset or table that can be read again.", argument),
      i = "It may go through `select()`, `filter()` and `mutate()`.",
      i = "After other verbs, use `arrow::write_dataset()` or `dplyr::compute()` first."
    )
  }
  columns <- if (is.null(query)) {
    as.list(stats::setNames(nm = names(data$schema)))
  } else {
    lapply(query$selected_columns, as_field_name)
  }
  handle <- new_arrow_handle(columns, filter)
  check_unambiguous(unique(unlist(handle$fields)), names(data$schema), argument, "schema")
  handle$data <- data
  if (inherits(data, "FileSystemDataset")) {
    handle[c("format", "filesystem")] <- list(data$format, data$filesystem)
  }
  handle
}

#' A handle on plain columns of local files
#' @param type String: the format.
#' @param fields List of strings: the files' columns, named as the variables are.
#' @noRd
plain_arrow_handle <- function(type, fields) {
  check_installed("arrow", "read Arrow data")
  c(
    new_arrow_handle(fields, TRUE),
    list(format = arrow::FileFormat$create(type), filesystem = arrow::LocalFileSystem$create())
  )
}

#' The part of a handle that every kind has. `known` holds what was worked out for the last file.
#'
#' Each of Arrow's objects takes R a quarter of a millisecond to make, so `plain` columns get none.
#' @param columns Named list: for each variable, the name of a field or an expression.
#' @param filter An expression, or `TRUE`.
#' @noRd
new_arrow_handle <- function(columns, filter) {
  list(
    columns = columns, filter = filter, fields = lapply(columns, fields_of),
    plain = vapply(columns, is.character, NA), known = new.env(parent = emptyenv())
  )
}

#' The name of the field that an expression stands for, or else the expression
#' @param expression An expression.
#' @noRd
as_field_name <- function(expression) {
  field <- if (expression$is_field_ref()) expression$field_names_in_expression()
  if (is.null(field) || startsWith(field, "FieldRef.Nested(")) expression else field
}

#' The fields that a column or filter reads
#' @param code The name of a field, an expression, or `TRUE`.
#' @noRd
fields_of <- function(code) {
  if (is.character(code)) return(code)
  if (isTRUE(code)) character() else code$field_names_in_expression()
}

#' @export
arrange_blocks.arrow_source <- function(source, splits, square = FALSE, counted = FALSE) {
  check_not_empty(source)
  # Batches cost R a millisecond each, and are only views of what Arrow has decoded.
  source$lines <- 2 * block_lines(source$p, square)
  if (is.null(source$parts)) source$parts <- arrow_parts(source)
  if (is_sent_plain(source) && length(source$parts) == 1L && is.null(source$parts[[1L]]$file)) {
    source <- with_cluster(replace(source, c("reopen", "cluster"), list(NULL)), source$cluster)
  }
  recorded <- !is_text(source$handle)
  for (i in seq_along(source$parts)) {
    part <- source$parts[[i]]
    if (is.na(part$count) && (counted || (recorded && !part$filtered))) {
      source$parts[[i]]$count <- in_part(part, part_scanner(part, source$handle)$CountRows())
    }
  }
  source$n <- sum(vapply(source$parts, `[[`, 0, "count"))
  source
}

#' @export
read_part.arrow_part <- function(part, handle, visit) {
  known <- handle$known
  started <- !is.null(part$file) && identical(known$ahead$file, part$file)
  scan <- if (started) known$ahead else start_scan(part, handle)
  known$ahead <- ahead <- NULL
  on.exit(for (open in list(scan, ahead)) if (!is.null(open)) open$reader$Close())
  offset <- 0
  withCallingHandlers(
    while ((rows <- visit_next_batch(scan, part, handle, offset, visit)) > 0) {
      if (offset == 0 && is_small_part(part) && is_small_part(part$following)) {
        # Any error comes again when it is that part's turn.
        ahead <- tryCatch(start_scan(part$following, handle), error = function(error) NULL)
      }
      offset <- offset + rows
      release_blocks(rows * length(part$read), 2^23)
    },
    simpleError = function(error) name_csv_column(error, part, known$schema)
  )
  known$ahead <- ahead
  ahead <- NULL
}

#' Start Arrow's threads on a part's `file`: a `reader`, and any schema to `cast` its batches to
#' @inheritParams read_part
#' @noRd
start_scan <- function(part, handle) {
  reader <- part_scanner(part, handle)$ToRecordBatchReader()
  list(file = part$file, reader = reader, cast = handle$known$cast)
}

#' Whether a part is small enough to be held beside another
#'
#' Arrow decodes a whole row group before it gives any of it. A small file is often just one, so
#' decoding overlaps with our arithmetic only if the next file is started early.
#' @param part One of a source's `parts`, or `NULL`.
#' @noRd
is_small_part <- function(part) isTRUE(part$count * length(part$read) <= 2^25)

#' Read a block, visit it, and return its rows. Nothing refers to the block afterwards.
#' @param scan List from `start_scan()`.
#' @param offset Number: the rows before it in the part.
#' @inheritParams read_part
#' @noRd
visit_next_batch <- function(scan, part, handle, offset, visit) {
  batches <- list()
  rows <- 0
  # Small row groups, and the short runs in which text is parsed, are joined.
  while (rows < part$lines / 4 && !is.null(batch <- scan$reader$read_next_batch())) {
    batches[[length(batches) + 1L]] <- batch
    rows <- rows + batch$num_rows
  }
  if (rows == 0) return(0)
  batch <- if (length(batches) == 1L) batches[[1L]] else do.call(arrow::Table$create, batches)
  # R's own conversion would give the bits of half floats. Long integers are rounded, as R does.
  if (!is.null(scan$cast)) batch <- batch$cast(scan$cast, safe = FALSE)
  values <- unclass(batch$to_data_frame())
  names <- names(handle$columns)[part$read]
  input <- new_input(values, c(rows, length(names)), list(NULL, names), part$argument, FALSE)
  if (!is.null(part$keep)) input <- subset_input(input, which(kept_rows(part$keep, offset, rows)))
  input$block <- list(splits = "observations", offset = offset)
  if (input$n > 0L) visit(input)
  rows
}

#' Stop with the name of a column that Arrow's error gives by number, counting from 0
#' @param error A condition.
#' @param part One of a source's `parts`.
#' @param schema The file's schema.
#' @noRd
name_csv_column <- function(error, part, schema) {
  message <- conditionMessage(error)
  number <- regmatches(message, regexec("CSV column #([0-9]+)", message, useBytes = TRUE))[[1L]]
  if (length(number) == 0L || is.null(schema)) return(invisible())
  abort_prism(
    "type", sprintf("`%s` has a value of the wrong type in column %s.", part$argument,
                    backticks(names(schema)[[as.integer(number[[2L]]) + 1L]])),
    i = "Arrow guesses types from the first rows. To set them, open the files with `col_types`.",
    parent = error
  )
}
