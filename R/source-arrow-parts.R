# The parts of an Arrow source: one per file, or where only Arrow's scan of the whole is sure to
# give the rows that `collect()` would, a single part with no `file`. Beside its `place` and
# `count`, a part has:
#   read       the positions of the query's columns that are read
#   keys       the fields that are read from the file's path, and `siblings`, all that is beside it
#   filtered   whether the scan applies the query's filter
#   keep       otherwise, the rows that passed it as packed bits; NULL for all
#   header     the fields of the first file, and `watched`, those that no file may add (NULL: any)

#' The parts of an Arrow source
#' @param source An Arrow source.
#' @noRd
arrow_parts <- function(source) {
  handle <- source$handle
  whole <- structure(class = "arrow_part", list(
    argument = source$argument, count = NA_real_, lines = source$lines,
    read = stored_positions(source$variables, seq_len(source$p)), filtered = !isTRUE(handle$filter)
  ))
  files <- if (!is.null(handle$format)) handle$data$files
  if (length(files) == 0L) return(list(whole))
  parts <- lapply(files, function(file) {
    replace(whole, c("file", "place"), list(file, describe_file(file, whole$filtered)))
  })
  first <- in_part(parts[[1L]], file_factory(parts[[1L]], handle)$Inspect())
  fields <- names(handle$data$schema)
  used <- c(unlist(handle$fields[whole$read]), fields_of(handle$filter))
  keys <- intersect(setdiff(fields, names(first)), used)
  if (!files_stand_alone(handle, files, first, intersect(used, fields))) return(list(whole))
  shared <- list(
    header = names(first), keys = keys,
    watched = if (!all(fields %in% used)) setdiff(used, names(first))
  )
  parts <- lapply(parts, replace, names(shared), shared)
  if (length(keys) > 0L) parts <- with_siblings(parts, handle)
  if (is.null(parts)) return(list(whole))
  if (any(fields_of(handle$filter) %in% keys)) parts <- parts_that_pass(parts, handle)
  # Workers can't be sent a filter.
  if (whole$filtered && is_sent_plain(source)) parts <- lapply(parts, with_mask, handle)
  parts
}

#' Whether workers read a source through `plain_arrow_handle()`
#' @param source An Arrow source.
#' @noRd
is_sent_plain <- function(source) {
  !is.null(source$cluster) && identical(source$reopen[[1L]], plain_arrow_handle)
}

#' Whether each file, with its path, says all that the dataset knows about some fields
#' @param handle The source's handle.
#' @param files Character vector.
#' @param first The first file's schema.
#' @param used Character vector: the fields.
#' @noRd
files_stand_alone <- function(handle, files, first, used) {
  stored <- used %in% names(first)
  in_path <- function(field, paths) grepl(paste0("/", field, "="), paths, fixed = TRUE)
  # Only Hive's style of path names its fields, and a path overrides what is stored.
  if (!all(vapply(used[!stored], function(field) all(in_path(field, files)), NA)) ||
        any(vapply(used[stored], in_path, NA, files[[1L]]))) {
    return(FALSE)
  }
  used <- used[stored & !used %in% names(first)[duplicated(names(first))]]
  # A schema that the user gave may convert what is stored.
  only_used <- function(schema) arrow::Table$create(schema = schema)[used]$schema
  schema <- handle$data$schema
  is_text(handle) || length(used) == 0L || schema$Equals(first) ||
    only_used(schema)$Equals(only_used(first))
}

#' Parts that list what is in their folders; `NULL` if a file can't be singled out from the rest
#'
#' Arrow reads fields from paths only for a folder's files, and leaves files out only by prefix.
#' @param parts List of parts.
#' @param handle The source's handle.
#' @noRd
with_siblings <- function(parts, handle) {
  folders <- dirname(vapply(parts, `[[`, "", "file"))
  for (members in split(seq_along(parts), folders)) {
    listing <- handle$filesystem$ls(folders[[members[[1L]]]])
    siblings <- sort(basename(listing), method = "radix")
    if (any(startsWith(siblings[-1L], siblings[-length(siblings)]))) return(NULL)
    for (i in members) parts[[i]]$siblings <- siblings
  }
  parts
}

#' The parts that have rows after the filter. Arrow does not open a file that its path rules out.
#' @inheritParams with_siblings
#' @noRd
parts_that_pass <- function(parts, handle) {
  counted <- lapply(parts, function(part) {
    part$count <- in_part(part, {
      data <- file_factory(part, handle)$Finish(declared_schema(part, handle))
      as.double(arrow::Scanner$create(data, filter = handle$filter)$CountRows())
    })
    part
  })
  Filter(function(part) part$count > 0, counted)
}

#' A part that has the outcome of the filter, from a scan of only the filter's columns
#' @param part One of a source's `parts`.
#' @param handle The source's handle.
#' @noRd
with_mask <- function(part, handle) {
  part[c("filtered", "place")] <- list(FALSE, describe_file(part$file, FALSE))
  passed <- in_part(part, {
    scanner <- arrow::Scanner$create(part_dataset(part, handle), list(passed = handle$filter))
    as.vector(scanner$ToTable()$passed) %in% TRUE
  })
  if (!all(passed)) part$keep <- packBits(c(passed, logical(-length(passed) %% 8L)))
  replace(part, "count", as.double(sum(passed)))
}

#' Some of the bits of a part's `keep`
#' @param keep Raw vector.
#' @param offset,rows Numbers: the rows to skip, and to give.
#' @noRd
kept_rows <- function(keep, offset, rows) {
  bytes <- keep[(offset %/% 8 + 1):((offset + rows - 1) %/% 8 + 1)]
  as.logical(rawToBits(bytes))[offset %% 8 + seq_len(rows)]
}

#' A sentence that names a file
#' @param file String.
#' @param filtered `TRUE` or `FALSE`: are rows counted after a filter?
#' @noRd
describe_file <- function(file, filtered) {
  sprintf("The file is %s%s.", quote_path(file),
          if (filtered) ", and only rows that pass the filter are counted" else "")
}
