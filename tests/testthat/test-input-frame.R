test_that("tibbles and data.tables give the result of the plain matrix", {
  skip_if_not_installed("tibble")
  skip_if_not_installed("data.table")
  expected <- pca(as.matrix(iris[1:4]))
  for (convert in list(tibble::as_tibble, data.table::as.data.table)) {
    expect_same_fit(pca(convert(iris[1:4])), expected)
    expect_close(predict(expected, convert(iris[5:1])), expected$x)
    expect_close(pca(~ . - Species, convert(iris))$rotation, expected$rotation)
  }
})

test_that("double, integer and logical columns can be mixed", {
  x <- data.frame(a = sin(1:300), b = 1:300, c = 1:300 %% 3L == 0L, d = cos(1:300))
  expect_same_fit(pca(x, scale. = TRUE), signed_prcomp(as.matrix(x), scale. = TRUE))
})

test_that("matrix and data frame columns are spread out, as by as.matrix()", {
  x <- data.frame(a = sin(1:20))
  x$named <- counts(20L, 2L)
  x$bare <- noise(20L, 3L)
  x$scaled <- scale(cos(1:20))
  x$frame <- data.frame(u = sqrt(1:20), v = log(1:20))
  fit <- pca(x)
  expect_close(fit[1:4], pca(as.matrix(x))[1:4])
  expect_close(predict(fit, rev(x)), fit$x)
})

test_that("labelled columns give their numbers, and SPSS's missing codes are missing", {
  skip_if_not_installed("haven")
  plain <- data.frame(a = c(1, 2, 99, 3, 5), b = c(2L, 1L, 4L, 4L, 3L))
  x <- plain
  x$a <- haven::labelled(plain$a, c(refused = 99))
  x$b <- haven::labelled(plain$b, c(low = 1L))
  expect_same_fit(pca(x), pca(plain))
  for (column in list(haven::labelled_spss(plain$a, na_values = 99),
                      haven::labelled_spss(plain$a, na_range = c(90, Inf)))) {
    x$a <- column
    expect_refusal(pca(x), "missing", "row 3, column `a`")
    expect_close(pca(x, na.action = na.omit)$sdev, pca(plain[-3L, ])$sdev)
    expect_close(pca(~ a + b, x)$sdev, pca(plain[-3L, ])$sdev)
  }
})

test_that("integer64 columns give their numbers, never their bits", {
  skip_if_not_installed("bit64")
  plain <- data.frame(a = c(5e12, -3, 7e11, -2^40, 0), b = c(2, 1, 4, 4, 3))
  x <- plain
  x$a <- bit64::as.integer64(plain$a)
  fit <- pca(plain, scale. = TRUE)
  expect_same_fit(pca(x, scale. = TRUE), fit)
  expect_close(predict(fit, x), fit$x)
  expect_close(pca(~ a * b, x, scale. = TRUE)$sdev, pca(~ a * b, plain, scale. = TRUE)$sdev)
  x$a[2L] <- NA
  expect_refusal(pca(x), "missing", "row 2, column `a`")
})

test_that("a damaged data frame is refused, not read past its end", {
  x <- structure(list(a = 1:5, b = c(1, 2)), class = "data.frame", row.names = 1:5)
  expect_refusal(pca(x), "shape", "`b`")
})
