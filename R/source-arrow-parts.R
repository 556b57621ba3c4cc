# The parts of an Arrow source. Beside its `file`, `place` and `count`, a part has:
#   read        the positions of the query's columns that are read
#   constant    which of those come from the file's path, and `constants`, their values
#   filtered    whether the scan applies the query's filter
#   keep        otherwise, the rows that passed it as packed bits; NULL for all
#   header      the fields of the first file, and `watched`, those that no file may add (NULL: any)

#' The parts of an Arrow source
#' @param source An Arrow source.
#' @noRd
arrow_parts <- function(source) {
  handle <- source$handle
  read <- if (is.null(source$variables)) seq_len(source$p) else source$variables
  common <- list(
    argument = source$argument, count = NA_real_, read = read, constant = logical(length(read)),
    filtered = !isTRUE(handle$filter), lines = source$lines
  )
  whole <- list(structure(common, class = "arrow_part"))
  if (is.null(handle$format) || length(handle$data$files) == 0L) return(whole)
  parts <- lapply(handle$data$files, function(file) {
    structure(c(common, file = file, place = describe_file(file, FALSE)), class = "arrow_part")
  })
  header <- in_part(parts[[1L]], names(file_factory(parts[[1L]], handle)$Inspect()))
  stored <- lapply(handle$fields[read], `%in%`, header)
  constant <- !vapply(stored, all, NA, USE.NAMES = FALSE)
  # A column computed from both the path and the contents needs Arrow's scan of the whole.
  if (any(constant & vapply(stored, any, NA))) return(whole)
  used <- c(unlist(handle$fields[read]), fields_of(handle$filter))
  # Workers can't be sent a filter, and one file can't tell what its path stands for.
  masked <- common$filtered && (!all(fields_of(handle$filter) %in% header) ||
                                  identical(source$reopen[[1L]], plain_arrow_handle) &&
                                    !is.null(source$cluster))
  parts <- lapply(parts, function(part) {
    part[c("header", "constant", "filtered")] <- list(header, constant, part$filtered && !masked)
    part$watched <- if (!all(names(handle$data$schema) %in% used)) setdiff(used, header)
    replace(part, "place", describe_file(part$file, part$filtered))
  })
  if (masked || any(constant)) survey_parts(parts, handle, masked) else parts
}

#' A sentence that names a file
#' @param file String.
#' @param filtered `TRUE` or `FALSE`: are rows counted after a filter?
#' @noRd
describe_file <- function(file, filtered) {
  sprintf("The file is %s%s.", quote_path(file),
          if (filtered) ", and only rows that pass the filter are counted" else "")
}

#' Parts with their `constants`, `keep` and `count`, from one scan of only the columns that decide
#' @param parts List of parts, one per file.
#' @param handle The source's handle.
#' @param masked `TRUE` or `FALSE`: apply the filter?
#' @noRd
survey_parts <- function(parts, handle, masked) {
  first <- parts[[1L]]
  columns <- handle$columns[first$read[first$constant]]
  in_part(first, check_column_types(columns, handle$data, first$argument))
  columns <- c(lapply(columns, as_double_column), if (masked) list(handle$filter))
  names(columns) <- seq_along(columns)
  reader <- arrow::Scanner$create(handle$data, columns)$ToRecordBatchReader()
  on.exit(reader$Close())
  surveyed <- lapply(parts, function(part) {
    in_part(part, survey_part(part, part_dataset(part, handle)$num_rows, reader, masked))
  })
  Filter(function(part) !isTRUE(part$count == 0), surveyed)
}

#' One part of a survey. A scan gives the files in order, and no batch spans two.
#' @param part One of a source's `parts`.
#' @param rows Number: the rows of its file.
#' @param reader The survey's reader, at the start of the file.
#' @inheritParams survey_parts
#' @noRd
survey_part <- function(part, rows, reader, masked) {
  bits <- list()
  pending <- logical()
  seen <- kept <- 0
  while (seen < rows) {
    batch <- survey_batch(reader, sum(part$constant))
    if (is.null(batch) || seen + batch$rows > rows) abort_changed(part$argument)
    part$constants <- batch$constants
    seen <- seen + batch$rows
    release_blocks(batch$rows * (1 + sum(part$constant)), 2^23)
    if (!masked) next
    pending <- c(pending, batch$keep)
    if (seen == rows) pending <- c(pending, logical(-length(pending) %% 8L))
    whole <- seq_along(pending) <= length(pending) - length(pending) %% 8L
    kept <- kept + sum(pending[whole])
    bits[[length(bits) + 1L]] <- packBits(pending[whole])
    pending <- pending[!whole]
  }
  if (masked && kept < rows) part$keep <- unlist(bits)
  part$count <- if (masked || rows == 0) kept else if (part$filtered) NA_real_ else as.double(rows)
  part
}

#' The next batch of a survey: its `rows`, `constants` and `keep`, with no hold on Arrow's memory
#' @param reader The survey's reader.
#' @param constants Whole number: how many of its columns are constants. Any other is the filter.
#' @noRd
survey_batch <- function(reader, constants) {
  batch <- reader$read_next_batch()
  if (is.null(batch)) return(NULL)
  values <- unname(unclass(batch$to_data_frame()))
  list(
    rows = batch$num_rows, constants = lapply(values[seq_len(constants)], `[`, 1L),
    keep = if (length(values) > constants) values[[constants + 1L]] %in% TRUE
  )
}

#' Some of the bits of a part's `keep`
#' @param keep Raw vector.
#' @param offset,rows Numbers: the rows to skip, and to give.
#' @noRd
kept_rows <- function(keep, offset, rows) {
  bytes <- keep[(offset %/% 8 + 1):((offset + rows - 1) %/% 8 + 1)]
  as.logical(rawToBits(bytes))[offset %% 8 + seq_len(rows)]
}
