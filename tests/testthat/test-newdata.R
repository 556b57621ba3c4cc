test_that("columns are matched by name, whatever their order and company", {
  fit <- pca(USArrests, scale. = TRUE)
  expect_close(predict(fit, rev(USArrests)), fit$x)
  expect_close(predict(fit, cbind(region = state.region, USArrests, gap = NA)), fit$x)
  expect_close(predict(fit, cbind(gap = NA, as.matrix(USArrests)[, 4:1])), fit$x)
})

test_that("a missing column is named in the error", {
  fit <- pca(USArrests)
  expect_refusal(predict(fit, USArrests[-2L]), "newdata", "`Assault`")
  expect_refusal(predict(fit, unname(as.matrix(USArrests))), "newdata", "no names")
})

test_that("without names, the number of columns must match", {
  x <- noise(9L, 3L)
  expect_close(predict(pca(x), as.data.frame(x)), pca(x)$x)
  expect_refusal(predict(pca(x), x[, 1:2]), "newdata", "3 columns", "not 2")
})

test_that("repeated names work in the fitted order, and are an error in any other", {
  x <- measurements(9L, 3L)
  colnames(x) <- c("a", "b", "a")
  for (data in list(x, as.data.frame(x))) expect_close(predict(pca(data), data), pca(x)$x)
  expect_refusal(predict(pca(x), x[, c(2L, 1L, 3L)]), "newdata", "repeated name `a`")
  expect_refusal(predict(pca(x[, 1:2]), x), "newdata", "repeated name `a`")
})

test_that("a vector is one observation, unless the fit has one variable", {
  fit <- pca(USArrests)
  expect_close(predict(fit, rev(unlist(USArrests[3L, ])))[1L, ], fit$x[3L, ])
  expect_close(c(predict(pca(c(1, 2, 6)), c(4, 5))), c(1, 2))
})

test_that("new data with no rows has scores with no rows", {
  expect_identical(dim(predict(pca(USArrests, 2L), USArrests[0L, ])), c(0L, 2L))
})

test_that("a needed column that is not numbers is refused", {
  expect_refusal(predict(pca(mtcars), transform(mtcars, cyl = factor(cyl))), "type", "`cyl`")
})
