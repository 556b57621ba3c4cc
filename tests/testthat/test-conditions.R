test_that("an error points at the user's call, not at a helper", {
  fit <- pca(USArrests)
  calls <- alist(pca(iris), pca(airquality), pca(~nothing, iris), pca(~., iris), center(iris),
                 covariance(airquality), predict(fit, iris), reconstruct(fit, iris))
  for (call in calls) {
    error <- tryCatch(eval(call), prismpca_error = identity)
    expect_match(deparse(conditionCall(error)[[1L]]), paste0("^", call[[1L]]),
                 info = deparse(call))
  }
})

test_that("an error in the user's own argument is passed on as it is", {
  expect_error(pca(rlang::abort("mine", "own_error")), class = "own_error")
})
