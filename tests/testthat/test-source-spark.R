test_that("a missing sparklyr is named, with how to install it", {
  skip_if_not_installed("testthat", "3.2.0")
  local_mocked_bindings(requireNamespace = function(...) FALSE, .package = "base")
  table <- structure(list(), class = "tbl_spark")
  expect_refusal(pca(table), "package", 'install.packages("sparklyr")')
  expect_refusal(predict(pca(USArrests), table), "package", 'install.packages("sparklyr")')
})

skip_if_not_installed("sparklyr")
skip_if_not_installed("arrow")
skip_if(!nzchar(Sys.getenv("SPARK_HOME")), "SPARK_HOME does not name an installation of Spark")

spark <- connect_spark()
withr::defer(sparklyr::spark_disconnect(spark))

#' A table with the same bits as some data, in one partition for each group of rows
#' @param x A matrix or data frame.
#' @param sizes Integer vector: the rows in each partition.
to_spark <- function(x, sizes = nrow(x)) {
  x <- as.data.frame(x)
  folder <- withr::local_tempdir(.local_envir = teardown_env())
  groups <- factor(rep(seq_along(sizes), sizes), seq_along(sizes))
  reader <- sparklyr::invoke(sparklyr::spark_session(spark), "read")
  parts <- Map(function(rows, name) {
    file <- file.path(folder, name)
    arrow::write_parquet(stats::setNames(rows, paste0("f", seq_along(x))), file)
    sparklyr::invoke(reader, "parquet", list(file))
  }, split(x, groups), levels(groups))
  Reduce(function(a, b) sparklyr::invoke(a, "union", b), parts) |>
    sparklyr::invoke("toDF", as.list(names(x))) |>
    sparklyr::sdf_register()
}

#' A table's rows, in the order of its partitions
#' @param table A Spark table.
from_spark <- function(table) {
  aliases <- as.list(paste0("f", seq_along(colnames(table))))
  rows <- sparklyr::sdf_collect(sparklyr::invoke(sparklyr::spark_dataframe(table), "toDF", aliases))
  stats::setNames(as.data.frame(rows), colnames(table))
}

#' The scores in a table, as a matrix
#' @inheritParams from_spark
scores_in <- function(table) {
  rows <- from_spark(table)
  as.matrix(rows[grep("^PC", names(rows))])
}

#' A table that a query makes
#' @param ... Strings: SQL.
query <- function(...) sparklyr::sdf_sql(spark, paste(...))

#' Change one of Spark's settings until the caller ends
#' @param name,value Strings.
#' @param frame Environment.
local_setting <- function(name, value, frame = parent.frame()) {
  sparklyr::invoke(spark_settings(spark), "set", name, value)
  withr::defer(sparklyr::invoke(spark_settings(spark), "unset", name), frame)
}

#' Have tasks run a shell script in place of R, until the caller ends
#' @param ... Strings: its lines, in which `run` starts the worker and `$here` is an empty folder.
#' @param frame Environment.
#' @return String: that folder.
local_launcher <- function(..., frame = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = frame)
  script <- withr::local_tempfile(.local_envir = frame)
  writeLines(c(
    "#!/usr/bin/env bash", paste0("here=", shQuote(folder)), 'arguments=("$@")',
    sprintf('run() { %s "${arguments[@]}"; }', shQuote(file.path(R.home("bin"), "Rscript"))), ...
  ), script)
  Sys.chmod(script, "755")
  local_setting("spark.r.command", script, frame)
  folder
}

x <- measurements(600L, 6L)
rownames(x) <- NULL
table <- to_spark(x, c(250L, 0L, 1L, 149L, 200L))
expected <- pca(x, retx = FALSE)

test_that("a fit is that of the data in memory, in one pass, with the same bits each time", {
  fit <- pca(table)
  expect_accurate_fit(fit, x)
  expect_same_fit(fit, expected, 1e-12)
  expect_null(fit[["x"]])
  expect_identical(c(fit$n, fit$solver$passes), c(600L, 1L))
  expect_lt(length(serialize(fit, NULL)), 5000L)
  expect_same_bits(pca(table), fit)
  setting <- "spark.sql.execution.arrow.maxRecordsPerBatch"
  expect_identical(sparklyr::invoke(spark_settings(spark), "get", setting), "10000")
})

test_that("components and scores agree with ml_pca", {
  theirs <- sparklyr::ml_pca(table, k = 3L)
  ours <- pca(table, k = 3L)
  expect_close(unname(abs(crossprod(theirs$pc, ours$rotation))), diag(3L), 1e-9)
  expect_close(unname(theirs$explained_variance), explained_variance(ours)$proportion[1:3], 1e-9)
})

test_that("covariance() reads a table after dplyr's verbs, in many blocks", {
  withr::local_options(prismpca.block_size = 16)
  changed <- table |>
    dplyr::filter(v1 > -3) |>
    dplyr::mutate(product = v2 * v3) |>
    dplyr::select(product, renamed = v5, v1) |>
    dplyr::arrange(v1)
  kept <- x[x[, "v1"] > -3, ]
  same <- cbind(product = kept[, "v2"] * kept[, "v3"], renamed = kept[, "v5"], v1 = kept[, "v1"])
  expect_close(covariance(changed), cov(same), 1e-13)
})

test_that("every numeric type counts as its number", {
  typed <- query(
    "SELECT int(id * id) AS i, id * 5000000001 AS l, float(id % 7 / 4) AS f, id % 3 = 0 AS b,",
    "CAST(id % 11 / 100 AS decimal(20, 2)) AS d, smallint(id % 5) AS s, tinyint(id % 2) AS t",
    "FROM range(0, 40, 1, 1)"
  )
  id <- 0:39
  same <- cbind(i = id^2, l = id * 5000000001, f = id %% 7 / 4, b = id %% 3 == 0,
                d = id %% 11 / 100, s = id %% 5, t = id %% 2)
  fit <- pca(typed, scale. = TRUE)
  expect_accurate_fit(fit, same, scale. = TRUE)
  expect_close(scores_in(predict(fit, typed)), predict(fit, same), 1e-13)
})

test_that("other types are refused by name, and pass through predict()", {
  mixed <- query("SELECT double(id) AS a, id * id AS b, string(id) AS label,",
                 "date'2020-02-03' AS day, array(id) AS list FROM range(0, 5, 1, 1)") |>
    sparklyr::ft_vector_assembler(c("a", "b"), "features")
  expect_refusal(pca(mixed), "type", "`label` has the Spark type `string`",
                 "`day` has the Spark type `date`", "`list` has the Spark type `array`",
                 "`features` has the Spark type `vector`")
  fit <- pca(cbind(b = (0:4)^2, a = 0:4))
  expect_close(pca(~ b + a, mixed)$rotation, fit$rotation)
  scored <- from_spark(predict(fit, mixed))
  expect_identical(scored[1:6], from_spark(mixed))
  expect_close(as.matrix(scored[7:8]), fit$x, 1e-13)
  expect_refusal(predict(pca(cbind(a = 0:4, label = 4:0)), mixed), "type", "`label`")
  expect_refusal(predict(expected, mixed), "newdata", "missing the variables `v1`")
})

test_that("names stay text", {
  colnames(x) <- c("a b.c", "a`b", "{a} ${env:HOME}", "\"'); --", "c1", "\u00e9\\")
  odd <- as_spark_table(sparklyr::spark_dataframe(table), colnames(x), table)
  fit <- pca(odd, k = 2L)
  expect_same_fit(fit, pca(x, k = 2L, retx = FALSE))
  scored <- predict(fit, odd)
  names <- c(colnames(x), "PC1", "PC2")
  expect_identical(colnames(scored), names)
  expect_identical(unlist(sparklyr::invoke(sparklyr::spark_dataframe(scored), "columns")), names)
  expect_close(scores_in(scored), predict(fit, x), 1e-13)
})

test_that("a large offset and tiny components cost no accuracy", {
  shifted <- x + 1e9
  far <- to_spark(shifted, c(100L, 500L))
  fit <- pca(far, scale. = TRUE)
  expect_accurate_fit(fit, shifted, scale. = TRUE)
  exact <- reference_pca(shifted, scale. = TRUE)$standardized %*% fit$rotation
  expect_close(scores_in(predict(fit, far)), exact, 1e-12)

  graded <- with_spectrum(300L, 5L, 10^-c(0, 2, 5, 7, 9))
  fit <- pca(to_spark(graded, c(100L, 200L)))
  expect_accurate_fit(fit, graded)
  expect_gt(fit$solver$passes, 1L)
})

test_that("Krylov passes, dropped constants and wide tables give the answer in memory", {
  constant <- cbind(x[, 1:2], same = 0.1, x[, 3:6])
  fit <- pca(to_spark(constant), k = 2L, scale. = TRUE, constant = "drop", method = "krylov")
  expect_accurate_fit(fit, x, scale. = TRUE, tolerance = 1e-8, axis_tolerance = 1e-6)
  expect_accurate_fit(pca(to_spark(x[1:4, ], c(2L, 2L))), x[1:4, ])
})

gappy <- replace(x, cbind(c(590L, 595L), c(4L, 5L)), c(NA, NaN))
gappy_table <- to_spark(gappy, c(200L, 200L, 200L))

test_that("NULL, NaN and infinity in a late partition are named with their place", {
  withr::local_options(prismpca.block_size = 64)
  late <- c("row 190, column `v4`", "Spark partition 2")
  expect_refusal(pca(gappy_table), "missing", late)
  expect_refusal(predict(expected, gappy_table), "missing", late)
  expect_refusal(moments(dplyr::select(gappy_table, v1, v5)), "missing", "row 195, column `v5`")
  infinite <- to_spark(replace(x, cbind(599L, 3L), -Inf), c(300L, 300L))
  late <- c("row 299, column `v3`", "Spark partition 1")
  expect_refusal(pca(infinite), "infinite", late)
  expect_refusal(predict(expected, infinite, na.action = na.omit), "infinite", late)
})

test_that("gaps are left out or filled as in memory", {
  expect_accurate_fit(pca(gappy_table, na.action = na.omit), x[-c(590L, 595L), ])
  fit <- pca(gappy_table, impute = "mean")
  expect_accurate_fit(fit, mean_filled(gappy))
  gappy[3L, ] <- NA
  emptied <- to_spark(gappy)
  for (impute in c("none", "mean")) {
    for (action in c("na.omit", "na.exclude")) {
      expect_close(scores_in(predict(fit, emptied, impute = impute, na.action = action)),
                   predict(fit, gappy, impute = impute, na.action = action), info = action)
    }
  }
  expect_refusal(predict(fit, emptied), "missing", "wholly empty in row 3")
  expect_refusal(predict(fit, gappy_table, impute = "lowrank"), "missing", "row 190, column `v4`")
})

test_that("predict() gives a Spark table, for any kind of fit", {
  fit <- pca(x, k = 1L, center = FALSE, scale. = TRUE)
  scored <- predict(fit, dplyr::select(table, v6:v1), whiten = TRUE)
  expect_s3_class(scored, "tbl_spark")
  expect_identical(as.matrix(from_spark(scored)[colnames(x)]), x)
  expect_close(scores_in(scored), predict(fit, x, whiten = TRUE), 1e-13)
  fit <- pca(~ v3 + v1, as.data.frame(x))
  expect_close(unname(scores_in(predict(fit, table))), unname(fit$x), 1e-13)
  expect_refusal(predict(fit, scored), "newdata", "already has the column `PC1`")
})

test_that("an empty table has no fit and no scores", {
  empty <- dplyr::filter(table, v1 > 1e6)
  expect_refusal(pca(empty), "shape", "`x` has no rows")
  expect_refusal(covariance(head(table, 0L)), "shape", "`x` has no rows")
  expect_identical(dim(from_spark(predict(expected, empty))), c(0L, 12L))
})

test_that("what would bring rows to the driver, or can't run in Spark, is refused", {
  expect_refusal(center(table), "type", "collect()")
  expect_refusal(pca(table, k = 2L, impute = "lowrank"), "type", "collect()")
  expect_refusal(pca(table, weights = rep(1, 600L)), "argument", "no order")
  expect_refusal(pca(table, observations = "columns"), "argument", "read by rows")
  expect_refusal(predict(expected, table, path = tempfile()), "argument", "spark_write_parquet")
  expect_refusal(predict(expected, table, na.action = identity), "argument", "`na.action`")
  expect_refusal(predict(pca(~ exp(v1) + v2, as.data.frame(x)), table), "formula", "mutate()")
  wide <- spark_select(sparklyr::spark_dataframe(table), rep("0", 5001L)) |>
    as_spark_table(paste0("a", 1:5001), table)
  expect_refusal(pca(wide), "shape", "5,001 columns", "5,000")
})

test_that("an executor without R or prismpca says so", {
  local_launcher("export R_LIBS=$here R_LIBS_USER=$here R_LIBS_SITE=$here", "run")
  expect_refusal(pca(table), "worker", "executor does not have this version of prismpca")
  local_setting("spark.r.command", tempfile())
  expect_refusal(pca(table), "worker", "can't start R")
})

test_that("a failed task is an error, never a fit of part of the data", {
  failing <- query("SELECT id, if(id < 9000, id % 7, raise_error('no such luck')) AS b",
                   "FROM range(0, 10000, 1, 2)")
  withr::local_options(prismpca.block_size = 2000)
  expect_refusal(pca(failing), "worker", "Spark failed while reading `x`", "no such luck")
  local_launcher("cat >/dev/null", "kill -KILL $$")
  expect_refusal(pca(table), "worker", "exited with status 137")
  local_launcher("cat >/dev/null")
  expect_refusal(pca(table), "worker", "without a result")
})

test_that("a task that fails after replying, and is retried, counts once", {
  folder <- local_launcher(
    "printf 'chatter from a start-up file'", "run", "touch $here/$$",
    "if mkdir $here/failed 2>/dev/null; then exit 1; fi"
  )
  fit <- pca(table)
  expect_length(setdiff(list.files(folder), "failed"), 3L)
  expect_identical(fit$n, 600L)
  expect_same_fit(fit, expected, 1e-12)
})

test_that("a partition larger than a worker's memory is streamed, and only sums come back", {
  skip_if_not(file.exists("/proc/self/status"), "Peak memory is read from Linux")
  # R's vectors are held to 100 MB, and the partition has 160 MB.
  n <- 2e6
  folder <- local_launcher("export R_MAX_VSIZE=100M", "run | tee $here/reply")
  long <- query("SELECT", toString(sprintf("id %% %d AS a%d", 2^(1:10), 1:10)),
                sprintf("FROM range(0, %.0f, 1, 1)", n))
  withr::local_options(prismpca.block_size = 2^18)
  summary <- moments(long)
  expect_identical(summary$n, n)
  expect_close(unname(summary$mean), vapply(2^(1:10), function(m) mean((seq_len(n) - 1) %% m), 0))
  expect_lt(file.size(file.path(folder, "reply")), 10000)
})

test_that("an interrupt stops the tasks, and the connection goes on working", {
  folder <- local_launcher(sprintf("kill -INT %d", Sys.getpid()),
                           "timeout 60 cat >/dev/null && touch $here/stopped")
  # Spark's range() looks for a cancellation only after a row that is left out.
  endless <- query("SELECT id, -id AS b FROM range(0, 10000000000, 1, 1) WHERE id % 2 = 0")
  expect_identical(tryCatch(pca(endless), interrupt = function(e) "interrupted"), "interrupted")
  for (attempt in 1:600) if (length(list.files(folder)) == 0L) Sys.sleep(0.1)
  expect_identical(list.files(folder), "stopped")
  context <- sparklyr::spark_context(spark)
  expect_length(sparklyr::invoke(context, "getRDDStorageInfo"), 0L)
  expect_equal(sparklyr::sdf_nrow(table), 600)
})
