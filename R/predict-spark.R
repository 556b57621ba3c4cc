# Scores of a Spark table. They are computed in the JVM, row by row, so they need no R on the
# executors, and columns of any type pass through.

#' A Spark table with a fit's scores added
#' @param fit A fit.
#' @param newdata A `tbl_spark`.
#' @inheritParams predict.prism_pca
#' @noRd
predict_spark <- function(fit, newdata, whiten, observations, na.action, impute, path) {
  check_center_known(fit)
  check_rows_are_observations(in_columns(observations), "newdata")
  action <- newdata_na_action(na.action)
  impute <- match_impute(impute)
  check_spark_can_predict(fit, action, path)
  source <- match_source(fit, spark_source(newdata, "newdata"))
  check_spark_columns(source)
  kept <- spark_kept_columns(source, colnames(fit$rotation))
  in_spark("newdata", {
    check_spark_values(fit, source, action, impute)
    frame <- source$handle$frame
    if (identical(action, stats::na.omit)) {
      frame <- sparklyr::invoke(frame, "where", paste("NOT", spark_unusable(source, impute)))
    }
    centred <- spark_centred(fit, source, impute)
    if (impute != "none" && identical(action, stats::na.exclude)) {
      empty <- spark_unusable(source, impute)
      centred[[1L]] <- sprintf("if(%s, double('NaN'), %s)", empty, centred[[1L]])
    }
    # A gap makes every score of its row NaN.
    scores <- sprintf("nanvl(scores[%d], NULL)", seq_len(ncol(fit$rotation)) - 1L)
    frame |>
      spark_select("*", paste(spark_array(centred), "AS centred")) |>
      spark_multiply(scoring_matrix(fit, whiten)) |>
      spark_select(spark_aliases(kept), scores) |>
      as_spark_table(c(source$handle$names[kept], colnames(fit$rotation)), newdata)
  })
}

#' A DataFrame as a `tbl_spark`
#'
#' `sparklyr::sdf_register()` would read the names back through SQL, which fails for some.
#' @param frame A Spark DataFrame.
#' @param names Character vector: what to call its columns.
#' @param like A `tbl_spark` of the same connection.
#' @noRd
as_spark_table <- function(frame, names, like) {
  view <- sparklyr::random_string("prismpca")
  frame |>
    sparklyr::invoke("toDF", as.list(names)) |>
    sparklyr::invoke("createOrReplaceTempView", view)
  like$lazy_query <- dbplyr::tbl_sql("spark", like$src, view, vars = names)$lazy_query
  like
}

#' Refuse what takes R code or a local folder
#' @param action Function: the `na.action`.
#' @inheritParams predict_spark
#' @noRd
check_spark_can_predict <- function(fit, action, path) {
  if (!is.null(path)) {
    abort_prism(
      "argument", "The scores of a Spark table stay in Spark, so `path` can't be used.",
      i = "Write the result with `sparklyr::spark_write_parquet()`."
    )
  }
  if (!is.null(fit$design$terms)) {
    abort_prism(
      "formula", "Spark can't apply a formula that computes its variables.",
      i = "Make the variables with `mutate()`, and fit those columns."
    )
  }
  if (!drops_observations(action) && !refuses_missing(action)) {
    abort_prism(
      "argument",
      "For a Spark table, `na.action` must be `na.fail`, `na.omit`, `na.exclude` or `na.pass`."
    )
  }
}

#' The positions of the columns that stay: all but variables that scores take the name of
#' @param source A Spark source with a fit's variables.
#' @param components Character vector: the names of the scores.
#' @noRd
spark_kept_columns <- function(source, components) {
  names <- source$handle$names
  # Spark ignores the case of names.
  taken <- toupper(names) %in% components
  others <- setdiff(which(taken), stored_positions(source$variables, seq_len(source$p)))
  if (length(others) > 0L) {
    abort_prism(
      "newdata",
      sprintf("`newdata` already has the %s %s, which the scores would replace.",
              plural("column", length(others)), enumerate(backticks(names[others]))),
      i = "Use `rename()` or `select()` first."
    )
  }
  which(!taken)
}

#' SQL for an array
#' @param elements Character vector of SQL expressions.
#' @noRd
spark_array <- function(elements) {
  # Spark would fuse a long array into one method that is too large for Java to compile. It
  # fuses no step that has a lambda, so one is added that has no effect.
  sprintf("if(exists(array(1), x -> x = 0), NULL, array(%s))", paste(elements, collapse = ", "))
}

#' SQL that tests for a row with a gap or, when imputing, with nothing to impute from
#' @param source A Spark source.
#' @param impute String.
#' @param values String: SQL for the array of the row's variables.
#' @noRd
spark_unusable <- function(source, impute, values = spark_array(spark_doubles(source))) {
  if (impute != "none" && source$p == 1L) return("false")
  # Spark puts NaN above every number.
  sprintf("isnan(%s(%s))", if (impute == "none") "array_max" else "array_min", values)
}

#' Stop for the first row that can't be scored, as it would in memory
#'
#' The scores are lazy, so this takes a pass of its own. Only the row's place and which of its
#' values are missing or infinite come to the driver.
#' @param source A Spark source with the fit's variables.
#' @inheritParams check_spark_can_predict
#' @inheritParams predict_spark
#' @noRd
check_spark_values <- function(fit, source, action, impute) {
  refused <- c(
    "array_contains(v, double('inf'))", "array_contains(v, double('-inf'))",
    if (identical(action, na.fail)) spark_unusable(source, impute, "v"),
    if (impute == "lowrank") "(isnan(array_max(v)) AND NOT isnan(array_min(v)))"
  )
  found <- source$handle$frame |>
    spark_select("spark_partition_id() AS part", paste(spark_row_in_partition, "AS line"),
                 paste(spark_array(spark_doubles(source)), "AS v")) |>
    sparklyr::invoke("where", paste(refused, collapse = " OR ")) |>
    sparklyr::invoke("orderBy", "part", list("line")) |>
    sparklyr::invoke("limit", 1L) |>
    spark_select("concat_ws(' ', part, line,
                            transform(v, x -> string(if(abs(x) < double('inf'), 0, x))))") |>
    spark_rdd("STRING") |>
    sparklyr::invoke("collect")
  if (length(found) == 0L) return(invisible())
  numbers <- as.double(strsplit(found[[1L]], " ", fixed = TRUE)[[1L]])
  row <- as_input(matrix(numbers[-(1:2)], 1L, dimnames = list(NULL, source$variable_names)),
                  "newdata")
  row$block <- list(splits = "observations", offset = numbers[[2L]])
  in_part(list(place = spark_place(numbers[[1L]])), {
    project_input(fit, row, action, impute, 1L, FALSE)
    abort_prism(
      "missing",
      sprintf("Spark can't fill gaps by `impute = \"lowrank\"`, and `newdata` has one in %s.",
              name_cell(row, c(1L, which.max(is.na(row$values))))),
      i = "Use `impute = \"mean\"`, or `impute = \"none\"` with `na.action = na.omit`."
    )
  })
}

#' SQL for each variable, filled and centred
#'
#' Centring comes before the product, and takes off the mean's remainder too, so that a large offset
#' costs no accuracy.
#' @inheritParams check_spark_values
#' @noRd
spark_centred <- function(fit, source, impute) {
  # Seventeen digits give the same double back.
  literal <- function(x) sprintf("double('%.17g')", x)
  values <- spark_doubles(source)
  if (impute != "none") values <- sprintf("nanvl(%s, %s)", values, literal(fitted_means(fit)))
  for (shift in Filter(is.numeric, list(fit$center, fit$center_remainder))) {
    values <- paste(values, "-", literal(shift))
  }
  values
}

#' The matrix that takes centred values to scores
#' @inheritParams predict_spark
#' @noRd
scoring_matrix <- function(fit, whiten) {
  weights <- if (isFALSE(fit$scale)) fit$rotation else fit$rotation / fit$scale
  if (whiten) weights / rep(fit$sdev[seq_len(ncol(weights))], each = nrow(weights)) else weights
}

#' Add the array `scores`: the array `centred` times a matrix
#'
#' Spark's PCA model is that product and nothing more. As SQL it would take a term for every weight.
#' @param frame A Spark DataFrame.
#' @param weights Numeric matrix.
#' @noRd
spark_multiply <- function(frame, weights) {
  if (ncol(weights) == 0L) return(frame)
  connection <- sparklyr::spark_connection(frame)
  new <- function(class, ...) {
    sparklyr::invoke_new(connection, paste0("org.apache.spark.ml.", class), ...)
  }
  convert <- function(frame, name, converter, from, ...) {
    column <- sparklyr::invoke_static(
      connection, "org.apache.spark.ml.functions", converter, sparklyr::invoke(frame, "col", from),
      ...
    )
    sparklyr::invoke(frame, "withColumn", name, column)
  }
  matrix <- new("linalg.DenseMatrix", nrow(weights), ncol(weights), as.list(weights))
  shares <- new("linalg.DenseVector", as.list(double(ncol(weights))))
  model <- new("feature.PCAModel", "prismpca", matrix, shares) |>
    sparklyr::invoke("setInputCol", "vector") |>
    sparklyr::invoke("setOutputCol", "product")
  sparklyr::invoke(model, "set", sparklyr::invoke(model, "k"), ncol(weights))
  model |>
    sparklyr::invoke("transform", convert(frame, "vector", "array_to_vector", "centred")) |>
    convert("scores", "vector_to_array", "product", "float64")
}
