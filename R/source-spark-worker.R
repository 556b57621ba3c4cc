# The R process of a Spark task. It reads frames from its standard input, each of which has:
#
#   three numbers of 11 characters: the partition, and the lengths of the next two fields
#   the serialised task, in a partition's first frame only
#   an Arrow record batch of doubles
#   a newline
#
# It holds one block at a time, and prints one serialised reply in hexadecimal.

# What each line of a reply starts with.
spark_reply_mark <- "prismpca:"

# The exit statuses that say which package is absent.
spark_statuses <- c(prismpca = 71L, arrow = 72L)

#' How to start a worker: the `command` with its arguments, and the `libraries` to search first
#'
#' The two settings are those that `sparklyr::spark_apply()` obeys.
#' @param connection A Spark connection.
#' @noRd
spark_launch <- function(connection) {
  local <- sparklyr::invoke(sparklyr::spark_context(connection), "isLocal")
  setting <- function(name, here, elsewhere) {
    sparklyr::invoke(spark_settings(connection), "get", name, if (local) here else elsewhere)
  }
  code <- c(
    sprintf("if (!requireNamespace('%s', quietly = TRUE)) quit(status = %d)", names(spark_statuses),
            spark_statuses),
    sprintf("if (getNamespaceVersion('prismpca') != '%s') quit(status = %d)",
            getNamespaceVersion("prismpca"), spark_statuses[["prismpca"]]),
    "asNamespace('prismpca')$spark_worker()"
  )
  rscript <- setting("spark.r.command", file.path(R.home("bin"), "Rscript"), "Rscript")
  libraries <- setting("spark.r.libpaths", paste(.libPaths(), collapse = ","), "")
  list(
    command = c(rscript, "--default-packages=NULL", "-e", paste(code, collapse = "; ")),
    libraries = gsub(",", if (local) .Platform$path.sep else ":", libraries, fixed = TRUE)
  )
}

#' Run a task on the frames of the standard input, and print the reply
#' @noRd
spark_worker <- function() {
  options(arrow.use_threads = FALSE, arrow.use_altrep = FALSE)
  stream <- new.env(parent = emptyenv())
  stream$input <- file("stdin", "rb")
  on.exit(close(stream$input))
  next_frame(stream)
  reply <- tryCatch(spark_reply(stream), prismpca_error = function(error) {
    list(kind = error_kind(error), message = conditionMessage(error))
  })
  # Spark frees a task's buffers when this process ends, even if it is still writing from them.
  while (!is.null(stream$frame)) next_frame(stream)
  print_hexadecimal(serialize(reply, NULL))
}

#' The merged `result` of a stream's partitions, and the `lines` read
#' @param stream Environment: the `input` connection and the `frame` that is next.
#' @noRd
spark_reply <- function(stream) {
  if (is.null(stream$frame)) return(list(lines = 0))
  task <- unserialize(stream$frame$task)
  class(task$part) <- "spark_part"
  stream$schema <- arrow::schema(
    stats::setNames(rep(list(arrow::float64()), task$part$p), spark_aliases(seq_len(task$part$p)))
  )
  total <- new_total(task$job$merge)
  lines <- 0
  while (!is.null(stream$frame)) {
    task$part$place <- spark_place(stream$frame$partition)
    run_part(task, stream, total$add, function(count) lines <<- lines + count)
  }
  list(result = total$value(), lines = lines)
}

#' @export
read_part.spark_part <- function(part, handle, visit) {
  partition <- handle$frame$partition
  offset <- 0
  while (identical(handle$frame$partition, partition)) {
    rows <- visit_next_frames(handle, part, offset, visit)
    offset <- offset + rows
    release_blocks(rows * part$p, 2^21)
  }
}

#' Visit a block made of the next frames of one partition, and return its number of rows
#' @inheritParams spark_reply
#' @inheritParams read_part
#' @param offset Number: the partition's rows before these.
#' @noRd
visit_next_frames <- function(stream, part, offset, visit) {
  partition <- stream$frame$partition
  batches <- list()
  rows <- 0
  while (identical(stream$frame$partition, partition) && rows < part$lines) {
    batch <- arrow::record_batch(stream$frame$batch, schema = stream$schema)
    batches <- c(batches, batch)
    rows <- rows + batch$num_rows
    next_frame(stream)
  }
  input <- frame_input(do.call(arrow::Table$create, batches)$to_data_frame(), part$argument)
  input$block <- list(splits = "observations", offset = offset)
  visit(input)
  rows
}

#' Move a stream on to its next `frame`, which is `NULL` at the end
#' @inheritParams spark_reply
#' @noRd
next_frame <- function(stream) {
  read <- function(bytes) readBin(stream$input, "raw", bytes)
  header <- read(33L)
  stream$frame <- NULL
  if (length(header) == 0L) return(invisible())
  numbers <- as.integer(substring(rawToChar(header), c(1L, 12L, 23L), c(11L, 22L, 33L)))
  frame <- list(partition = numbers[[1L]], task = read(numbers[[2L]]), batch = read(numbers[[3L]]))
  ending <- read(if (.Platform$OS.type == "windows") 2L else 1L)
  if (!identical(rev(ending)[1L], charToRaw("\n"))) stop("The data from Spark was cut short.")
  stream$frame <- frame
}

#' Print bytes as marked lines of hexadecimal digits, a megabyte to a line
#' @param bytes Raw vector.
#' @noRd
print_hexadecimal <- function(bytes) {
  digits <- vapply(as.character(as.raw(0:255)), charToRaw, raw(2L), USE.NAMES = FALSE)
  for (first in seq(1, length(bytes), by = 2^20)) {
    piece <- bytes[first:min(first + 2^20 - 1, length(bytes))]
    writeLines(paste0("\n", spark_reply_mark, rawToChar(digits[, as.integer(piece) + 1L])))
  }
}
