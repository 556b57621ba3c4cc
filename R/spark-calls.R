# Calls to Spark's JVM, and their failures.

#' Evaluate some calls to Spark, and class their failure
#' @param argument String: what errors call the table.
#' @param code An expression, evaluated here.
#' @noRd
in_spark <- function(argument, code) {
  # Otherwise sparklyr keeps only the first line of an exception.
  before <- options(sparklyr.simple.errors = TRUE)
  on.exit(options(before))
  tryCatch(code, error = function(error) {
    if (inherits(error, "prismpca_error")) stop(error)
    abort_spark(conditionMessage(error), argument)
  })
}

#' Stop for a failure in Spark, with its cause
#' @param trace String: a message, which may hold a Java stack trace.
#' @param argument String.
#' @noRd
abort_spark <- function(trace, argument) {
  says <- function(text) grepl(text, trace, fixed = TRUE)
  absent <- Filter(function(status) says(sprintf("exited with status %d.", status)), spark_statuses)
  if (length(absent) > 0L) {
    package <- names(absent)[[1L]]
    abort_prism(
      "worker",
      sprintf("A Spark executor does not have %s %s.",
              if (package == "prismpca") "this version of" else "the R package", package),
      i = "Install it on every executor, or name its library in the setting `spark.r.libpaths`."
    )
  }
  if (says("Cannot run program")) {
    abort_prism(
      "worker", "A Spark executor can't start R.",
      i = "Install R on every executor, or name its Rscript in the setting `spark.r.command`."
    )
  }
  # The innermost exception, without its stack.
  cause <- sub("(\n\tat | Command ran:).*", "", sub(".*\nCaused by: ", "", trace))
  abort_prism(
    "worker", sprintf("Spark failed while reading `%s`.", argument), x = shorten(cause, 600L),
    i = if (says("Subprocess exited")) "R's own messages are in the executor's standard error."
  )
}

#' A connection's settings, as a Java object
#' @param connection A Spark connection.
#' @noRd
spark_settings <- function(connection) sparklyr::invoke(sparklyr::spark_session(connection), "conf")

#' Evaluate some code under other settings
#' @param connection A Spark connection.
#' @param values Named vector of whole numbers.
#' @param code An expression, evaluated here.
#' @noRd
with_spark_settings <- function(connection, values, code) {
  settings <- spark_settings(connection)
  set <- function(name, value) sparklyr::invoke(settings, "set", name, value)
  before <- lapply(names(values), function(name) sparklyr::invoke(settings, "get", name))
  on.exit(Map(set, names(values), before))
  Map(set, names(values), sprintf("%.0f", values))
  code
}

#' Compute columns
#' @param frame A Spark DataFrame.
#' @param ... Character vectors of SQL expressions.
#' @noRd
spark_select <- function(frame, ...) sparklyr::invoke(frame, "selectExpr", as.list(c(...)))

#' An RDD as a Dataset whose one column is `value`
#' @param rdd An RDD.
#' @param type String: `"STRING"` or `"BINARY"`.
#' @noRd
spark_dataset <- function(rdd, type) {
  session <- sparklyr::spark_session(sparklyr::spark_connection(rdd))
  sparklyr::invoke(session, "createDataset", rdd, spark_encoder(rdd, type))
}

#' The one column of a DataFrame as an RDD
#' @param frame A Spark DataFrame.
#' @inheritParams spark_dataset
#' @noRd
spark_rdd <- function(frame, type) {
  sparklyr::invoke(sparklyr::invoke(frame, "as", spark_encoder(frame, type)), "rdd")
}

#' Spark's encoder for a type
#' @param object A Java object of the connection.
#' @inheritParams spark_dataset
#' @noRd
spark_encoder <- function(object, type) {
  sparklyr::invoke_static(sparklyr::spark_connection(object), "org.apache.spark.sql.Encoders", type)
}

#' Some consecutive partitions of an RDD
#' @param rdd An RDD.
#' @param from,until Whole numbers: the first, counted from 0, and the one after the last.
#' @noRd
spark_partitions <- function(rdd, from, until) {
  connection <- sparklyr::spark_connection(rdd)
  # A Scala set is the function that tests for its members.
  wanted <- connection |>
    sparklyr::j_invoke_static("scala.Predef", "wrapIntArray", as.list(from:(until - 1L))) |>
    sparklyr::j_invoke("toSet")
  sparklyr::invoke_static(
    connection, "org.apache.spark.rdd.PartitionPruningRDD", "create", rdd, wanted
  )
}

#' The partitions of some RDDs, one after another
#' @param rdds List of RDDs.
#' @noRd
spark_union <- function(rdds) {
  # Halving keeps the lineage shallow. sparklyr can't tell the overloads of the n-ary union apart.
  if (length(rdds) == 1L) return(rdds[[1L]])
  first <- seq_len(length(rdds) %/% 2L)
  sparklyr::invoke(spark_union(rdds[first]), "union", spark_union(rdds[-first]))
}

#' The sentence that says where an error's row is
#' @param partition Whole number, from 0 as in Spark.
#' @noRd
spark_place <- function(partition) {
  sprintf("The row is counted within Spark partition %.0f.", partition)
}
