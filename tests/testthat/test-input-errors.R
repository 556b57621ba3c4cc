test_that("columns that are not numbers are named, with a way to leave them out", {
  columns <- list(
    factor = factor(1:3), factor = ordered(1:3), text = letters[1:3], list = I(list(1, 2, 3)),
    dates = as.Date("2020-01-01") + 1:3, dates = .POSIXct(1:3, "UTC"), complex = 1:3 * 1i
  )
  for (i in seq_along(columns)) {
    x <- data.frame(a = c(1, 5, 2), odd = columns[[i]])
    expect_refusal(pca(x), "type", "`odd`", names(columns)[[i]], "Filter(is.numeric, x)")
  }
  for (fun in list(center, covariance, correlation)) expect_refusal(fun(iris), "type", "`Species`")
})

test_that("numbers read as text are shown by the first value at fault", {
  for (value in c("1,5", "12%", "n/a")) for (factors in c(FALSE, TRUE)) {
    x <- data.frame(a = 1:4, b = c("1", "2.5", value, "?"), stringsAsFactors = factors)
    expect_refusal(pca(x), "type", "`b`", sprintf("\"%s\" in row 3", value))
  }
})

test_that("text in a wrong encoding is still shown", {
  expect_refusal(pca(data.frame(a = 1:2, b = c("1", "5 \xb5g"))), "type", "`b`", "row 2")
})

test_that("the message stays short when many columns are at fault", {
  error <- expect_refusal(pca(as.data.frame(matrix("a", 2L, 500L))), "type", "495 more")
  expect_lt(nchar(conditionMessage(error)), 600L)
})

test_that("distances are refused wherever data is expected", {
  apart <- dist(mtcars[1:11, ])
  for (fun in list(pca, center, covariance, correlation, moments, gaussian_fit, choose_rank,
                   shrink_mean, shrink_covariance, kernel_pca, random_projection, tsne)) {
    expect_refusal(fun(apart), "type", "`x`", "distances", "cmdscale()")
  }
  expect_refusal(pca(covmat = apart), "type", "`covmat`", "distances")
  x <- unname(as.matrix(mtcars))
  for (fit in list(pca(x), kernel_pca(x), random_projection(x, 3L), gaussian_fit(x))) {
    expect_refusal(predict(fit, apart), "type", "`newdata`", "distances")
  }
  expect_close(pca(as.matrix(apart))$sdev, prcomp(apart)$sdev)
})
