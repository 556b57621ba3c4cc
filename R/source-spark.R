# Spark tables. A pass pipes Arrow batches through one R process per task (see
# source-spark-worker.R) and fetches only each task's merged result.
#
# sparklyr::spark_apply() would start R for every partition, hand it the whole partition as one
# array, and send back a result for every batch.

#' Describe a Spark table
#'
#' The handle's `frame` has the columns renamed by position, so that no name is ever put in SQL.
#' Their types are checked later, when it is known which are used.
#' @param x A `tbl_spark`.
#' @param argument String.
#' @noRd
spark_source <- function(x, argument) {
  check_installed("sparklyr", "read Spark tables")
  in_spark(argument, {
    frame <- sparklyr::spark_dataframe(x)
    schema <- unname(sparklyr::sdf_schema(frame))
    names <- vapply(schema, `[[`, "", "name")
    source <- new_source("spark_source", argument, NA_integer_, length(names), names)
    source[c("ordered", "parts")] <- list(FALSE, list(list(count = NA_real_)))
    source$handle <- list(
      frame = sparklyr::invoke(frame, "toDF", as.list(spark_aliases(seq_along(names)))),
      connection = sparklyr::spark_connection(x), names = names,
      types = vapply(schema, `[[`, "", "type")
    )
    source
  })
}

#' What SQL calls some columns
#' @param positions Integer vector.
#' @noRd
spark_aliases <- function(positions) sprintf("c%d", positions)

#' SQL for each of a source's variables as a double, with NaN for NULL
#' @param source A Spark source.
#' @noRd
spark_doubles <- function(source) {
  aliases <- spark_aliases(stored_positions(source$variables, seq_len(source$p)))
  sprintf("coalesce(double(%s), double('NaN'))", aliases)
}

#' Require a source's variables to be numbers, and not too many
#' @param source A Spark source.
#' @noRd
check_spark_columns <- function(source) {
  # A task's cross-product is then 200 MB, a fifth of what Spark lets a job send to the driver.
  most <- 5000L
  if (source$p > most) {
    abort_prism(
      "shape",
      sprintf("`%s` has %s, but the limit for a Spark table is %s.", source$argument,
              count_of(source$p, "column"), format_count(most)),
      i = "Write it with `sparklyr::spark_write_parquet()` and use `arrow::open_dataset()`."
    )
  }
  types <- source$handle$types[stored_positions(source$variables, seq_len(source$p))]
  wrong <- which(!grepl("^(Double|Float|Decimal|Long|Integer|Short|Byte|Boolean|Null)Type", types))
  if (length(wrong) == 0L) return(invisible())
  kinds <- tolower(sub("^(.*[.])?(\\w+?)(Type|UDT).*", "\\2", types[wrong], perl = TRUE))
  abort_non_numeric_columns(
    stats::setNames(types, source$variable_names), wrong, source$argument, "select(%s, -name)",
    paste("has the Spark type", backticks(kinds))
  )
}

#' @export
arrange_blocks.spark_source <- function(source, splits, square = FALSE, counted = FALSE) {
  check_spark_columns(source)
  source$lines <- block_lines(source$p, square)
  source
}

#' @export
run_pass.spark_source <- function(source, job, receive = NULL) {
  # Either would need the rows in an order, and bring something of each to the driver.
  if (is.null(job$merge) || any(lengths(job$observations) > 0L)) read_whole(source)
  source$state$passes <- source$state$passes + 1L
  # Spark runs a task on every core.
  job$threads <- if (is.null(source$threads)) 1L else source$threads
  job$variables$variable_names <- source$variable_names
  part <- c(source[c("argument", "splits", "lines", "p")], count = NA)
  total <- new_total(job$merge)
  rows <- 0
  in_spark(source$argument, {
    replies <- pipe_to_workers(source, spark_frames(source, list(part = part, job = job)))
    stage <- sprintf("Pass %d: %s", source$state$passes, tolower(job$stage))
    fetch_replies(replies, stage, function(reply) {
      if (!is.null(reply$kind)) abort_prism(reply$kind, reply$message)
      if (reply$lines > 0) total$add(reply$result)
      rows <<- rows + reply$lines
    })
  })
  check_unchanged(source, rows)
  total$value()
}

#' A source's rows as the frames that `spark_worker()` reads: an RDD of strings, a byte a character
#' @param source A Spark source.
#' @param task List: the `part` and the `job`.
#' @noRd
spark_frames <- function(source, task) {
  connection <- source$handle$connection
  literal <- sparklyr::invoke_static(
    connection, "org.apache.spark.sql.functions", "lit", serialize(task, NULL, xdr = FALSE)
  )
  spark_batches(source) |>
    spark_dataset("BINARY") |>
    sparklyr::invoke("withColumn", "task", literal) |>
    spark_select("spark_partition_id() AS part", "value",
                 sprintf("if(%s = 0, task, X'') AS task", spark_row_in_partition)) |>
    spark_select("concat(format_string('%11d%11d%11d', part, length(task), length(value)),
                         decode(task, 'ISO-8859-1'), decode(value, 'ISO-8859-1'))") |>
    spark_rdd("STRING")
}

# SQL for a row's position in its partition, from 0. The partition is in the bits above these 33.
spark_row_in_partition <- "(monotonically_increasing_id() & 8589934591)"

#' A source's variables as an RDD of Arrow record batches of about 2 MB
#' @param source A Spark source.
#' @noRd
spark_batches <- function(source) {
  settings <- c(
    spark.sql.execution.arrow.maxRecordsPerBatch = min(source$lines, max(2^18 %/% source$p, 256)),
    # Java never compiles a longer method, which Spark makes of a scan of about 100 columns.
    spark.sql.codegen.hugeMethodLimit = 8000
  )
  columns <- paste(spark_doubles(source), "AS", spark_aliases(seq_len(source$p)))
  with_spark_settings(
    source$handle$connection, settings,
    sparklyr::invoke(spark_select(source$handle$frame, columns), "toArrowBatchRdd")
  )
}

#' The workers' replies: an RDD with a partition for each task, which holds one reply in pieces
#' @param source A Spark source.
#' @param frames An RDD from `spark_frames()`.
#' @noRd
pipe_to_workers <- function(source, frames) {
  connection <- source$handle$connection
  launch <- spark_launch(connection)
  command <- sparklyr::j_invoke_static(
    connection, "java.util.Arrays", "asList",
    sparklyr::jarray(connection, as.list(launch$command), "java.lang.String")
  )
  variables <- sparklyr::j_invoke_new(connection, "java.util.HashMap")
  if (nzchar(launch$libraries)) sparklyr::invoke(variables, "put", "R_LIBS", launch$libraries)
  in_runs(frames) |>
    sparklyr::invoke("toJavaRDD") |>
    sparklyr::invoke("pipe", command, variables, FALSE, 65536L, "ISO-8859-1") |>
    sparklyr::invoke("rdd") |>
    spark_dataset("STRING") |>
    # A start-up file may print too.
    sparklyr::invoke("where", sprintf("value LIKE '%s%%'", spark_reply_mark)) |>
    spark_select(sprintf("unhex(substring(value, %d))", nchar(spark_reply_mark) + 1L)) |>
    spark_rdd("BINARY")
}

#' An RDD whose partitions are runs of consecutive ones: a run for each core, of 32 at most
#'
#' Spark's own `coalesce()` groups by where partitions are stored, which would change the order of
#' merging from one call to the next.
#' @param rdd An RDD.
#' @noRd
in_runs <- function(rdd) {
  count <- sparklyr::invoke(rdd, "getNumPartitions")
  context <- sparklyr::spark_context(sparklyr::spark_connection(rdd))
  tasks <- max(sparklyr::invoke(context, "defaultParallelism"), ceiling(count / 32))
  if (count <= tasks) return(rdd)
  ends <- floor(count * (0:tasks) / tasks)
  runs <- Map(function(from, until) {
    spark_partitions(rdd, from, until) |>
      sparklyr::invoke("toJavaRDD") |>
      sparklyr::invoke("coalesce", 1L) |>
      sparklyr::invoke("rdd")
  }, ends[-length(ends)], ends[-1L])
  spark_union(runs)
}

#' Run the tasks, then take their replies in order, so that the driver holds one at a time
#'
#' Spark keeps the output of one successful attempt of each task, so a retry is counted once.
#' @param replies An RDD from `pipe_to_workers()`.
#' @param stage String: what progress reports call this.
#' @param receive Function of a reply.
#' @noRd
fetch_replies <- function(replies, stage, receive) {
  level <- sparklyr::invoke_static(
    sparklyr::spark_connection(replies), "org.apache.spark.storage.StorageLevel", "MEMORY_AND_DISK"
  )
  sparklyr::invoke(replies, "persist", level)
  on.exit(sparklyr::invoke(replies, "unpersist", FALSE))
  running <- sparklyr::invoke(sparklyr::invoke(replies, "toJavaRDD"), "countAsync")
  on.exit(sparklyr::invoke(running, "cancel", TRUE), add = TRUE, after = FALSE)
  while (!sparklyr::invoke(running, "isDone")) {
    report_progress(stage, NaN, entry_frame())
    Sys.sleep(0.05)
  }
  sparklyr::invoke(running, "get")
  for (task in seq_len(sparklyr::invoke(replies, "getNumPartitions"))) {
    pieces <- sparklyr::invoke(spark_partitions(replies, task - 1L, task), "collect")
    if (length(pieces) == 0L) stop("A task ended without a result.")
    receive(unserialize(unlist(pieces)))
  }
}
