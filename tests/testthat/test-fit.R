test_that("a fit is a plain list that starts with prcomp's fields", {
  fit <- pca(USArrests, 2L)
  expect_identical(class(fit), c("prism_pca", "prcomp"))
  expect_identical(names(fit)[1:5], c("sdev", "rotation", "center", "scale", "x"))
  expect_identical(attributes(fit$x),
                   list(dim = c(50L, 2L), dimnames = list(rownames(USArrests), c("PC1", "PC2"))))
  expect_identical(dimnames(fit$rotation), list(names(USArrests), c("PC1", "PC2")))
  expect_close(fit$variable_variance, sapply(USArrests, var))
  expect_equal(list(fit$n, fit$denominator, fit$scale), list(50, "n-1", FALSE))
  expect_identical(unserialize(serialize(fit, NULL)), fit)
})

test_that("no field stands in for scores that were left out", {
  fit <- pca(USArrests, retx = FALSE)
  expect_null(fit$x)
  expect_identical(fit$rotation, pca(USArrests)$rotation)
})

test_that("a fit names the method that ran and counts its passes", {
  expect_identical(pca(USArrests, method = "svd")$solver$method, "svd")
  expect_identical(pca(USArrests, method = "eigen")$solver$method, "eigen")
  passes <- function(sdev) {
    pca(with_spectrum(50L, 2L, sdev), retx = FALSE, method = "eigen")$solver$passes
  }
  expect_equal(c(passes(2:1), passes(c(1, 1e-9))), 2:3)
})

test_that("matrices stay matrices with one component, one column or two rows", {
  shapes <- function(fit) c(dim(fit$rotation), dim(fit$x), dim(reconstruct(fit)))
  for (method in dense_methods) {
    expect_equal(shapes(pca(noise(9L, 4L), 1L, method = method)), c(4, 1, 9, 1, 9, 4))
    expect_equal(shapes(pca(noise(4L, 9L), 4L, method = method)), c(9, 4, 4, 4, 4, 9))
    expect_equal(shapes(pca(noise(9L, 1L), method = method)), c(1, 1, 9, 1, 9, 1))
    expect_equal(shapes(pca(noise(2L, 5L), method = method)), c(5, 2, 2, 2, 2, 5))
  }
})

test_that("the length of sdev depends on the shape alone", {
  x <- noise(520L, 501L)
  reference <- reference_pca(x)
  for (method in dense_methods) {
    fit <- pca(x, 3L, method = method)
    expect_length(fit$sdev, 3L)
    expect_accurate_fit(fit, reference = reference, info = method)
    expect_length(pca(x[, -1L], 3L, method = method)$sdev, 500L)
  }
  expect_accurate_fit(fit <- pca(x, rank. = 3L), reference = reference)
  expect_length(fit$sdev, 501L)
  enough <- which.max(cumsum(reference$sdev^2) >= 0.2 * sum(reference$sdev^2))
  expect_length(pca(x, variance = 0.2)$sdev, enough)
})

test_that("scaling a constant column is an error that names it and says why", {
  for (value in c(0, 0.1, 1e9 + 0.1)) {
    x <- cbind(measurements(4999L, 2L), batch = value)
    expect_refusal(pca(x, scale. = TRUE), "constant", "`batch`", "variance is zero", "scale. = F")
  }
  x <- data.frame(a = c(1, 2, NA, 5), site = c(1, 1, 2, 1))
  expect_refusal(pca(x, scale. = TRUE, na.action = na.omit), "constant", "`site`", "missing values")
})

test_that("constant columns can be dropped, and new data may still have them", {
  x <- measurements(20L, 4L)
  padded <- cbind(first = 0.1, x[, 1:2], middle = 7, x[, 3:4])
  expect_same_fit(pca(padded, scale. = TRUE, constant = "drop"), pca(x, scale. = TRUE))
  for (data in list(padded, unname(padded), as.data.frame(padded))) {
    fit <- pca(data, scale. = TRUE, constant = "drop")
    expect_close(predict(fit, data), fit$x)
    expect_close(predict(fit, data[, -c(1L, 4L)]), fit$x)
    expect_close(reconstruct(fit), as.matrix(data))
  }
  expect_refusal(pca(matrix(1, 3L, 2L), scale. = TRUE, constant = "drop"), "constant", "Every")
})

test_that("a column that varies in its last bit alone is not constant", {
  x <- cbind(a = 1:4, b = 1 + c(0, 1, 0, 1) * 2^-52)
  expect_accurate_fit(pca(x, scale. = TRUE), x, scale. = TRUE)
})

test_that("a variance beyond the range of a double is an error, unless scaling mends it", {
  x <- measurements(20L, 3L)
  expect_refusal(pca(x * 1e200), "range", "too large")
  expect_refusal(pca(x * 1e-200), "range", "too small")
  for (unit in c(1e200, 1e-200)) {
    expect_close(pca(x * unit, scale. = TRUE)$x, pca(x, scale. = TRUE)$x)
  }
})
