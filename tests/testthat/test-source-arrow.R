skip_if_not_installed("arrow")
skip_if_not_installed("dplyr")

open_files <- function(folder, format = "parquet") arrow::open_dataset(folder, format = format)

test_that("a dataset gives the fit in memory, with scores in row order", {
  local_small_blocks()
  x <- readings(300L, 7L)
  data <- open_files(local_files(x))
  for (setting in varied_settings(300L, 7L)) {
    expect_fit_as_in_memory(do.call(pca, c(list(data), setting)), do.call(pca, c(list(x), setting)),
                            info = toString(names(setting)))
  }
  text <- open_files(local_files(x, 4L, "csv"), "csv")
  one_file <- open_files(list.files(local_files(x, 1L), full.names = TRUE))
  table <- arrow::as_arrow_table(as.data.frame(x))
  for (data in list(text, one_file, table, arrow::record_batch(as.data.frame(x)))) {
    fit <- pca(data, scale. = TRUE)
    expect_fit_as_in_memory(fit, pca(x, scale. = TRUE))
    expect_close(predict(fit, data), fit$x)
    expect_close(covariance(data), cov(x))
  }
  expect_same_fit(pca(text, 2L, weights = 1:300), pca(x, 2L, weights = 1:300))
  expect_close(logLik(gaussian_fit(text)), logLik(gaussian_fit(x)))
  expect_close(moments(text), moments(x))
})

test_that("a second pass gives small components their full accuracy", {
  x <- with_spectrum(400L, 10L, 10^-(0:9)) + 1
  colnames(x) <- paste0("v", 1:10)
  fit <- pca(open_files(local_files(x)), retx = FALSE)
  expect_accurate_fit(fit, x)
  expect_identical(fit$solver$passes, 2L)
})

test_that("a table with fewer rows than columns works", {
  for (p in c(30L, 1010L)) {
    x <- readings(8L, p)
    data <- open_files(local_files(x, 2L))
    expect_accurate_fit(pca(data), x)
    expect_close(covariance(data), cov(x))
    expect_identical(moments(arrow::arrow_table(as.data.frame(x[0L, ])))$n, 0)
  }
})

test_that("select(), filter() and mutate() apply, on columns in the files or in their paths", {
  local_small_blocks()
  table <- data.frame(readings(400L, 4L), year = rep(2001:2004, each = 100L), label = c("a", "b"))
  table$label[[7L]] <- NA
  for (format in c("parquet", "csv")) {
    folder <- withr::local_tempdir()
    arrow::write_dataset(table, folder, format, partitioning = "year", max_rows_per_group = 33L)
    data <- open_files(folder, format)
    queries <- list(
      dplyr::select(data, -label), dplyr::select(dplyr::filter(data, label == "a"), x = v3, v1),
      dplyr::select(dplyr::filter(data, year > 2002L), v1:v3),
      dplyr::select(dplyr::filter(data, year != 2002L, label == "a" | v1 > -3), year, v1:v3),
      dplyr::transmute(dplyr::filter(data, v2 > -3), a = exp(v1 / 9), b = v2, c = year - 2000),
      dplyr::transmute(data, a = v1 * year, v2)
    )
    for (query in queries) {
      rows <- as.data.frame(arrow::Scanner$create(query)$ToTable())
      fit <- pca(query, 2L)
      expect_fit_as_in_memory(fit, pca(rows, 2L), info = paste(format, toString(names(rows))))
      expect_close(predict(fit, query), fit$x)
    }
    fit <- pca(table[c("v2", "v1")])
    expect_close(predict(fit, data), predict(fit, dplyr::collect(data)))
    fit <- pca(~ . - label - v2, data = data)
    expect_close(fit$sdev, pca(table[c(1L, 3:5)])$sdev)
    expect_close(predict(fit, data), fit$x)
    expect_refusal(pca(~ log(v1), data = data), "formula", "`mutate()`")
    expect_refusal(pca(data), "type", "`label`", "\"a\"", "select(x, where(is.numeric))")
    expect_refusal(pca(dplyr::filter(queries[[1L]], year < 0)), "shape", "no rows")
    expect_refusal(pca(dplyr::filter(queries[[1L]], v1 > 99)), "shape", "no rows")
  }
  expect_refusal(pca(dplyr::arrange(queries[[1L]], v1)), "type", "write_dataset")
  expect_refusal(pca(dplyr::slice_sample(queries[[1L]], prop = 0.5)), "type", "write_dataset")
  expect_refusal(pca(~ v1 + v9, data = data), "formula", "no column `v9`")
  expect_refusal(pca(head(queries[[1L]])), "type", "write_dataset")
  expect_refusal(pca(data, observations = "columns"), "argument", "read by rows")
})

test_that("the rows are those of collect(), whatever decides them", {
  table <- data.frame(readings(90L, 2L), g = rep(1:3, each = 30L))
  expect_as_collected <- function(query) {
    expect_close(covariance(query), cov(as.data.frame(dplyr::collect(query))))
  }
  bare <- withr::local_tempdir()
  arrow::write_dataset(table, bare, partitioning = "g", hive_style = FALSE)
  expect_as_collected(dplyr::filter(arrow::open_dataset(bare, partitioning = "g"), g > 1L))

  deep <- withr::local_tempdir()
  arrow::write_dataset(cbind(table, h = c(5L, 7L)), deep, partitioning = c("g", "h"))
  expect_as_collected(dplyr::filter(arrow::open_dataset(deep), g > 1L))

  hive <- withr::local_tempdir()
  for (g in 1:3) {
    dir.create(folder <- file.path(hive, paste0("g=", g)))
    for (part in 1:2) write_part(within(table[table$g == g, ], g <- 10L * g), folder, part)
  }
  expect_as_collected(dplyr::filter(arrow::open_dataset(hive), g > 1L))

  plain <- local_files(table)
  narrow <- arrow::schema(v1 = arrow::float32(), v2 = arrow::boolean(), g = arrow::int32())
  expect_as_collected(arrow::open_dataset(plain, narrow))

  table$inner <- data.frame(u = table$v2^2)
  nested <- arrow::open_dataset(local_files(table))
  expect_as_collected(dplyr::transmute(nested, v1, u = inner$u))

  file <- withr::local_tempfile()
  writeLines(c("id,a", paste0("900719925474099", 2:9, ",", c(3, 1))), file)
  origin <- bit64::as.integer64("9007199254740992")
  expect_close(covariance(dplyr::transmute(open_files(file, "csv"), z = id - origin))[[1L]], 6)
})

test_that("a broken file is named if its folder passes the filter, and otherwise is not opened", {
  table <- data.frame(readings(120L, 2L), g = rep(1:4, each = 30L))
  for (format in c("parquet", "csv")) {
    folder <- withr::local_tempdir()
    arrow::write_dataset(table, folder, format, partitioning = "g", max_rows_per_file = 20L)
    data <- open_files(folder, format)
    cat("1,oops\n", file = data$files[[5L]], append = TRUE)
    expect_refusal(pca(data), if (format == "csv") "type" else "read", "g=3/part-0")
    expect_close(covariance(dplyr::filter(data, g != 3L, v1 > -5)),
                 cov(table[table$g != 3L & table$v1 > -5, ]))
  }
})

test_that("every type of number counts as its number, and may differ between files", {
  folder <- withr::local_tempdir()
  x <- cbind(a = c(1:6, 2^40, 0.5), b = c(0, 1), `c {d}` = c(1.25, 2.5, 0, 7), e = 8:1)
  first <- arrow::as_arrow_table(data.frame(x[1:4, ], check.names = FALSE))$cast(arrow::schema(
    a = arrow::int8(), b = arrow::boolean(), `c {d}` = arrow::decimal128(9L, 2L),
    e = arrow::float32()
  ))
  write_part(first, folder, 1L)
  write_part(data.frame(x[5:8, 4:1], check.names = FALSE), folder, 2L)
  write_part(first$Slice(0L, 0L), folder, 3L)
  expect_close(covariance(open_files(folder)), cov(x))

  half <- arrow::arrow_table(h = c(1.5, 2, 8))$cast(arrow::schema(h = arrow::float16()))
  expect_close(moments(half)$mean, c(h = 11.5 / 3))
  labelled <- list2DF(list(l = structure(c(1, 2, 6), class = c("labelled", "numeric"))))
  expect_close(moments(open_files(local_files(labelled, 1L)))$mean, c(l = 3))
  expect_refusal(pca(arrow::arrow_table(a = 1:3, a = 3:1)), "schema", "repeated name `a`")

  file <- withr::local_tempfile()
  writeLines(c("a,b", rep("1,2", 3e5), "1.5,3.25"), file)
  expect_close(moments(open_files(file, "csv"))$mean, c(a = 1, b = 2) + c(0.5, 1.25) / 300001)
})

test_that("a text format's own options are used", {
  file <- withr::local_tempfile()
  writeLines(c("a;b", "1;2", "-999;5", "4;1", "0;0"), file)
  data <- arrow::open_delim_dataset(file, delim = ";", na = "-999")
  expect_close(covariance(data, na.action = na.omit), cov(cbind(a = c(1, 4, 0), b = c(2, 1, 0))))
  expect_refusal(pca(open_files(file, "csv")), "type", "`a;b`", "\"1;2\"")
})

test_that("gaps are left out or filled as in memory", {
  local_small_blocks()
  x <- readings(300L, 5L)
  x[101:200, 2L] <- NA
  x[c(3L, 299L), 4L] <- NaN
  data <- open_files(local_files(x))
  for (setting in list(list(na.action = na.omit), list(na.action = na.exclude, weights = 1:300),
                       list(impute = "mean", scale. = TRUE), list(impute = "lowrank"))) {
    expected <- do.call(pca, c(list(x, 2L), setting))
    expect_fit_as_in_memory(do.call(pca, c(list(data, 2L), setting)), expected)
    expect_close(predict(expected, data, na.action = na.omit),
                 predict(expected, x, na.action = na.omit))
  }
})

test_that("a fault in a late file is an error that names the place", {
  local_small_blocks()
  x <- as.data.frame(readings(300L, 4L))
  for (format in c("parquet", "csv")) {
    folder <- local_files(x, 3L, format)
    data <- open_files(folder, format)
    name <- paste0("part-03.", format)
    late <- x[201:300, ]
    refused <- function(table, kind, ...) {
      write_part(table, folder, 3L, format)
      expect_refusal(pca(data), kind, name, ...)
    }
    refused(within(late, v3[[91L]] <- NA), "missing", "row 91, column `v3`")
    refused(within(late, v3[[91L]] <- Inf), "infinite", "row 91, column `v3`")
    refused(within(late, v3[[91L]] <- "12%"), "type", "`v3`", "12%",
            if (format == "csv") "Row #92" else "row 91")
    refused(late[-2L], "schema", "lacks the column `v2`")
    expect_refusal(pca(data, na.action = na.omit), "schema", name)
    refused(cbind(late, v5 = 1), "schema", "has the column `v5`")
    expect_close(covariance(dplyr::select(data, v1, v2)), cov(x[1:2]))

    path <- write_part(late, folder, 3L, format)
    writeBin(head(readBin(path, "raw", 1e6), -45L), path)
    expect_refusal(pca(data), "read", name)
    unlink(path)
    expect_refusal(covariance(data), "read", name)
  }
})

test_that("data that changes between passes is an error", {
  x <- as.data.frame(readings(90L, 3L))
  for (format in c("parquet", "csv")) {
    folder <- local_files(x, 3L, format)
    source <- arrange_blocks(as_data(open_files(folder, format)), "observations")
    job <- new_job("Reading", block_values)
    run_pass(source, job, identity)
    write_part(x[1:5, ], folder, 3L, format)
    expect_refusal(run_pass(source, job, identity), "read", "changed while it was read")
  }
})

test_that("scores can be written as a dataset, in order, and never over something else", {
  local_small_blocks()
  x <- readings(700L, 4L)
  x[[650L, 2L]] <- NA
  data <- open_files(local_files(x))
  fit <- pca(data, 2L, na.action = na.omit, retx = FALSE)
  parent <- withr::local_tempdir()
  written <- function(...) {
    scores <- predict(fit, ..., path = tempfile("scores {x}", parent))
    as.matrix(arrow::Scanner$create(scores)$ToTable()$to_data_frame())
  }
  for (newdata in list(data, x, on_disk(x))) {
    expect_close(written(newdata, na.action = na.exclude, whiten = TRUE),
                 predict(fit, x, na.action = na.exclude, whiten = TRUE))
  }
  expect_identical(dim(written(x[0L, ])), c(0L, 2L))
  before <- list.files(parent, all.files = TRUE, recursive = TRUE, include.dirs = TRUE)
  expect_refusal(written(data), "missing", "part-03")
  expect_refusal(predict(fit, data, path = parent), "argument", "already in use")
  expect_refusal(predict(fit, data, path = 1), "argument", "`path`")
  expect_identical(list.files(parent, all.files = TRUE, recursive = TRUE, include.dirs = TRUE),
                   before)

  withr::local_dir(withr::local_tempdir())
  expect_identical(nrow(predict(fit, x[1:9, ], path = ".")), 9L)
  expect_identical(list.files(all.files = TRUE, no.. = TRUE), "part-000000001.parquet")

  withr::local_options(prismpca.max_memory = 1e4)
  expect_refusal(predict(fit, data), "memory", "`path`")
  expect_refusal(pca(data), "memory", "retx = FALSE")
  expect_identical(nrow(written(data, na.action = na.omit)), 699L)
})
