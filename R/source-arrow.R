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
    fields <- vapply(handle$columns, function(column) column$field_name, "")
    source$reopen <- list(plain_arrow_handle, handle$format$type, fields)
  }
  source
}

#' What reading needs: the `data`, the expressions for its `columns` and `filter`, and for files
#' their `format` and `filesystem`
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
  columns <- query$selected_columns
  if (is.null(query)) columns <- field_columns(stats::setNames(nm = names(data$schema)))
  handle <- new_arrow_handle(columns, filter)
  handle$data <- data
  if (inherits(data, "FileSystemDataset")) {
    handle[c("format", "filesystem")] <- list(data$format, data$filesystem)
  }
  handle
}

#' A handle on plain columns of local files
#' @param type String: the format.
#' @param fields Character vector: the files' columns, named as the variables are.
#' @noRd
plain_arrow_handle <- function(type, fields) {
  check_installed("arrow", "read Arrow data")
  c(
    new_arrow_handle(field_columns(fields), TRUE),
    list(format = arrow::FileFormat$create(type), filesystem = arrow::LocalFileSystem$create())
  )
}

#' The part of a handle that every kind has. `known` holds what was worked out for the last file.
#' @param columns Named list of expressions.
#' @param filter An expression, or `TRUE`.
#' @noRd
new_arrow_handle <- function(columns, filter) {
  fields <- lapply(columns, fields_of)
  nested <- vapply(fields, function(read) any(startsWith(read, "FieldRef.Nested(")), NA)
  list(
    columns = columns, filter = filter, fields = fields,
    plain = vapply(columns, function(column) column$is_field_ref(), NA) & !nested,
    known = new.env(parent = emptyenv())
  )
}

#' Expressions that read some fields
#' @param fields Named character vector.
#' @noRd
field_columns <- function(fields) lapply(fields, arrow::Expression$field_ref)

#' The fields that an expression reads
#' @param expression An expression, or `TRUE`.
#' @noRd
fields_of <- function(expression) {
  if (isTRUE(expression)) character() else expression$field_names_in_expression()
}

#' @export
arrange_blocks.arrow_source <- function(source, splits, square = FALSE, counted = FALSE) {
  check_not_empty(source)
  source$lines <- block_lines(source$p, square)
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
  reader <- part_scanner(part, handle)$ToRecordBatchReader()
  on.exit(reader$Close())
  offset <- 0
  withCallingHandlers(
    while ((rows <- visit_next_batch(reader, part, handle, offset, visit)) > 0) {
      offset <- offset + rows
      release_blocks(rows * length(part$read), 2^23)
    },
    simpleError = function(error) name_csv_column(error, part, handle$known$schema)
  )
}

#' Read a block, visit it, and return its rows. Nothing refers to the block afterwards.
#' @param reader An Arrow reader.
#' @param offset Number: the rows before it in the part.
#' @inheritParams read_part
#' @noRd
visit_next_batch <- function(reader, part, handle, offset, visit) {
  batches <- list()
  rows <- 0
  # Small row groups, and the short runs in which text is parsed, are joined.
  while (rows < part$lines / 4 && !is.null(batch <- reader$read_next_batch())) {
    batches[[length(batches) + 1L]] <- batch
    rows <- rows + batch$num_rows
  }
  if (rows == 0) return(0)
  batch <- if (length(batches) == 1L) batches[[1L]] else do.call(arrow::Table$create, batches)
  names <- names(handle$columns)[part$read]
  input <- new_input(unclass(batch$to_data_frame()), c(rows, length(names)), list(NULL, names),
                     part$argument, FALSE)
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
