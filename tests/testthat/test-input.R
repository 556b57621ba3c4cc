test_that("time series, tables and vectors give the result of the plain matrix", {
  plain <- function(x) matrix(c(x), NROW(x), dimnames = unname(dimnames(x)))
  for (x in list(EuStockMarkets, Nile, table(mtcars$cyl, mtcars$carb), I(measurements(9L, 3L)),
                 xtabs(Freq ~ Hair + Eye, as.data.frame(HairEyeColor)), c(1, 5, 2), 1:10)) {
    expect_same_fit(pca(x), pca(plain(x)))
  }
  expect_identical(rownames(pca(precip)$x), names(precip))
})

test_that("every kind of Matrix gives the result of as.matrix()", {
  skip_if_not_installed("Matrix")
  x <- pmax(noise(8L, 8L), 0)
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  unit <- Matrix::diagN2U(Matrix::triu(sparse, 1L) + Matrix::Diagonal(8L))
  forms <- list(
    sparse, methods::as(sparse, "TsparseMatrix"), methods::as(sparse, "RsparseMatrix"),
    Matrix::forceSymmetric(sparse), unit, methods::as(sparse, "nMatrix"), sparse > 0.5,
    Matrix::Matrix(x, sparse = FALSE), Matrix::Matrix(crossprod(x)), Matrix::Diagonal(x = 1:8)
  )
  for (form in forms) expect_accurate_fit(pca(form), form, info = class(form))
})

test_that("an integer64 vector or matrix gives its numbers", {
  skip_if_not_installed("bit64")
  numbers <- c(5e12, -3, 7, 1, 2^40, 0)
  long <- bit64::as.integer64(numbers)
  expect_same_fit(pca(long), pca(numbers))
  dim(long) <- dim(numbers) <- 3:2
  expect_same_fit(pca(long), pca(numbers))
})

test_that("names with spaces, accents and braces are kept, and shown as text", {
  names <- c("body mass", "{stop('no')}", "100%s", if (l10n_info()[["UTF-8"]]) "caf\u00e9" else "}")
  x <- setNames(USArrests, names)
  expect_identical(rownames(pca(x)$rotation), names)
  expect_identical(rownames(pca(~., x)$rotation), names)
  expect_identical(colnames(covariance(x)), names)
  expect_true(all(names %in% unlist(drawing(biplot(pca(x)))("C_text"))))
  for (name in names) {
    expect_match(printed(pca(x)), name, fixed = TRUE)
    expect_refusal(pca(replace(x, name, 1), scale. = TRUE), "constant", name)
    expect_refusal(pca(replace(x, name, "a")), "type", name)
    expect_refusal(predict(pca(x), x[names != name]), "newdata", name)
  }
})

test_that("no rows, no columns and one row are errors that say which", {
  for (fun in list(pca, covariance, correlation)) {
    expect_refusal(fun(USArrests[0L, ]), "shape", "no rows")
    expect_refusal(fun(matrix(0, 3L, 0L)), "shape", "no columns")
    expect_refusal(fun(data.frame()), "shape", "no columns")
    expect_refusal(fun(USArrests[1L, ]), "shape", "one row")
  }
  expect_refusal(pca(matrix(0, 3L, 0L), observations = "columns"), "shape", "no columns")
})

test_that("one row that is not centred has prcomp's answer", {
  x <- cbind(a = 3, b = 4)
  expect_same_fit(pca(x, center = FALSE), signed_prcomp(x, center = FALSE))
})

test_that("what is not a table of real numbers is an error that says what it is", {
  expect_refusal(pca(NULL), "type", "`NULL`")
  expect_refusal(pca(mean), "type", "`function`")
  expect_refusal(pca(list(a = 1:3, b = 3:1)), "type", "as.data.frame")
  expect_refusal(pca(iris3), "shape", "two dimensions, not 3")
  expect_refusal(pca(matrix(1i, 2L, 2L)), "type", "complex")
  expect_refusal(pca(matrix(as.raw(1:4), 2L)), "type", "raw")
  expect_refusal(pca(iris$Species), "type", "factor")
  expect_refusal(pca(as.matrix(iris)), "type", "\"setosa\"", "`Species`")
})
