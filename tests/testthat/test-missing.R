test_that("NA, NaN and Inf are errors that give the row and column", {
  for (value in c(NA, NaN, Inf, -Inf)) for (fun in list(pca, center, covariance, correlation)) {
    x <- measurements(9L, 4L)
    x[7L, 3L] <- value
    expect_refusal(fun(x), if (is.na(value)) "missing" else "infinite", "row `r7`, column `v3`")
  }
  expect_refusal(pca(airquality), "missing", "44 missing values", "row 5", "na.action = na.omit")
})

test_that("a gap is found wherever it is, in any storage and on any instruction set", {
  whole <- unname(counts(4133L, 5L))
  for (set in instruction_set(all = TRUE)) for (x in list(whole / 2, whole, whole > 0L)) {
    withr::local_options(prismpca.instruction_set = set)
    for (row in c(1L, 4096L, 4133L)) {
      gapped <- x
      gapped[row, 5L] <- NA
      expect_refusal(pca(gapped), "missing", sprintf("row %d, column 5", row))
    }
    expect_refusal(pca(t(gapped), observations = "columns"), "missing", "row 5, column 4133")
  }
})

test_that("a gap is an error without centring, and in a row of zero weight", {
  x <- cbind(c(1, NA, 3), 4:6)
  expect_refusal(pca(x, center = FALSE), "missing", "row 2, column 1")
  expect_refusal(pca(x, weights = c(1, 0, 1)), "missing", "row 2, column 1")
  expect_refusal(pca(x, na.action = na.pass), "missing", "row 2, column 1")
})

test_that("na.omit fits the complete rows of matrices and data frames", {
  for (x in list(measurements(5000L, 4L), counts(9L, 40L), as.data.frame(counts(30L, 4L)))) {
    x[2L, 3L] <- x[8L, 1L] <- NA
    for (method in dense_methods) {
      fit <- pca(x, 3L, scale. = TRUE, na.action = na.omit, method = method)
      expect_same_fit(fit, pca(x[-c(2L, 8L), ], 3L, scale. = TRUE))
    }
    expect_identical(fit$na.action, structure(c(r2 = 2L, r8 = 8L), class = "omit"))
    expect_equal(fit$n, nrow(x) - 2)
    turned <- pca(t(x), 3L, scale. = TRUE, observations = "columns", na.action = na.omit)
    expect_same_fit(turned, fit)
  }
})

test_that("na.exclude keeps rows aligned with the data", {
  x <- measurements(10L, 3L)
  x[c(1L, 6L), 2L] <- NA
  fit <- pca(x, 2L, na.action = na.exclude)
  expect_identical(rownames(fit$x), rownames(x))
  expect_close(fit$x[-c(1L, 6L), ], pca(x[-c(1L, 6L), ], 2L)$x)
  for (by_row in list(fit$x[, 2L], fit$residual_ss, reconstruct(fit)[, 3L], predict(fit)[, 1L])) {
    expect_identical(unname(which(is.na(by_row))), c(1L, 6L))
  }
})

test_that("na.omit does not hide an infinite value", {
  expect_refusal(pca(cbind(c(NA, 2:4), c(1, 2, Inf, 4)), na.action = na.omit), "infinite", "row 3")
})

test_that("a user's own na.action is applied", {
  zero_fill <- function(frame) replace(frame, is.na(frame), 0)
  expect_close(pca(airquality, na.action = zero_fill)$sdev, prcomp(zero_fill(airquality))$sdev)
  expect_refusal(pca(airquality, na.action = identity), "missing", "row 5")
  expect_refusal(pca(airquality, na.action = function(frame) frame[1:4, ]), "argument", "record")
  expect_refusal(pca(airquality, na.action = "omit"), "argument", "`na.action`", "na.omit")
})

test_that("a spreadsheet's empty rows and columns are named as the cause", {
  expect_refusal(pca(read.csv(text = "a,b,\n1,2,\n3,5,\n4,4,"), na.action = na.omit), "missing",
                 "wholly empty", "`X`")
  expect_refusal(pca(read.csv(text = "a,b\n1,2\n3,5\n,\n4,4")), "missing", "wholly empty in row 3")
  expect_refusal(pca(data.frame(a = 1:3, note = "")), "type", "`note` is wholly empty")
})

test_that("too few complete rows are an error that says so", {
  x <- cbind(a = c(NA, NA, 1), b = c(1, 2, NA))
  expect_refusal(pca(x, na.action = na.omit), "missing", "Every row", "`a`")
  expect_refusal(pca(rbind(x, 1), na.action = na.omit), "shape", "one complete row")
})
