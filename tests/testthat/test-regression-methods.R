test_that("sigma, deviance and residual df are those of lm() on the scores", {
  x <- as.matrix(mtcars[-1L])
  for (w in list(rep(1, 32L), mtcars$carb, mtcars$carb * mtcars$am)) {
    for (intercept in c(TRUE, FALSE)) for (k in c(1L, 3L)) {
      fit <- pc_regression(if (intercept) mpg ~ . else mpg ~ . - 1, mtcars, k, weights = w)
      scores <- cbind(if (intercept) 1, x %*% fit$pca$rotation)
      expected <- lm(mtcars$mpg ~ scores - 1, weights = w / mean(w[w > 0]))
      for (measure in c(sigma, deviance, df.residual)) expect_close(measure(fit), measure(expected))
    }
  }
  gappy <- pc_regression(Ozone ~ ., airquality, 5L, na.action = na.exclude)
  expect_close(sigma(gappy), sigma(lm(Ozone ~ ., airquality)))
  expect_identical(sigma(pc_regression(mpg ~ wt + hp, mtcars[1:3, ], 2L)), NaN)
  expect_digits(sigma(pc_regression(I(1e160 * mpg) ~ wt, mtcars, 1L)),
                1e160 * sigma(lm(mpg ~ wt, mtcars)))
})

test_that("total least squares measures sigma along the response", {
  fit <- total_least_squares(mpg ~ wt + qsec, mtcars)
  squares <- sum((mtcars$mpg - cbind(1, mtcars$wt, mtcars$qsec) %*% coef(fit))^2)
  expect_close(c(deviance(fit), df.residual(fit), sigma(fit)), c(squares, 29, sqrt(squares / 29)))
})

test_that("what a regression can't give is refused, with the reason", {
  fit <- pc_regression(mpg ~ wt + hp, mtcars, 1L)
  expect_refusal(vcov(fit), "fit", "no standard errors", "biases")
  expect_refusal(confint(fit, "wt", 0.9), "fit", "confidence intervals", "biases")
  for (fit in list(fit, total_least_squares(mpg ~ wt + hp, mtcars))) {
    expect_refusal(model.frame(fit), "fit", "does not hold its data", "formula(fit)")
    expect_equal(model.frame(formula(fit), mtcars), mtcars[c("mpg", "wt", "hp")],
                 ignore_attr = "terms")
  }
})
