test_that("the estimates are the mean and the covariance with divisor n", {
  x <- measurements(60, 5)
  fit <- gaussian_fit(x)
  expect_close(fit$mean, colMeans(x))
  expect_close(fit$covariance, cov(x) * 59 / 60)
  expect_identical(gaussian_fit(as.data.frame(x)), fit)
  expect_identical(nobs(fit), 60L)
})

test_that("the likelihood and densities agree with mvtnorm", {
  skip_if_not_installed("mvtnorm")
  x <- measurements(60, 5)
  new <- measurements(7, 5, seed = 4)
  fit <- gaussian_fit(x)
  density <- function(rows) mvtnorm::dmvnorm(rows, colMeans(x), cov(x) * 59 / 60, log = TRUE)
  expect_close(c(logLik(fit)), sum(density(x)))
  expect_close(predict(fit, new), density(new))
  expect_close(AIC(fit), 2 * 20 - 2 * sum(density(x)))
  expect_close(BIC(fit), log(60) * 20 - 2 * sum(density(x)))
})

test_that("perturbing either estimate lowers the likelihood", {
  skip_if_not_installed("mvtnorm")
  x <- measurements(60, 4)
  fit <- gaussian_fit(x)
  at <- function(mean, covariance) sum(mvtnorm::dmvnorm(x, mean, covariance, log = TRUE))
  for (seed in 1:10) {
    step <- 1e-3 * noise(4, 4, seed)
    expect_lt(at(fit$mean + step[, 1], fit$covariance), c(logLik(fit)))
    expect_lt(at(fit$mean, fit$covariance + step + t(step)), c(logLik(fit)))
  }
  expect_lt(at(fit$mean, cov(x)), c(logLik(fit)))
})

test_that("one variable has the likelihood of a constant linear model", {
  fit <- gaussian_fit(mtcars$mpg)
  expect_close(AIC(fit), AIC(lm(mpg ~ 1, mtcars)))
  expect_close(predict(fit, c(10, 20)), dnorm(c(10, 20), fit$mean, sqrt(c(fit$covariance)), TRUE))
})

test_that("offsets and units only shift the log density by the Jacobian", {
  x <- counts(50, 3)
  expected <- predict(gaussian_fit(x), x)
  expect_close(predict(gaussian_fit(x + 1e12), x + 1e12), expected)
  y <- in_units(x, c(1e140, 1e-140, 1e3))
  expect_close(predict(gaussian_fit(y), y), expected - log(1e3))
})

test_that("new data is matched by name, and missing values follow na.action", {
  fit <- gaussian_fit(iris[1:4])
  expect_identical(predict(fit, iris[1:3, 5:1]), predict(fit, iris[1:3, 1:4]))
  expect_refusal(predict(fit, iris[1:3]), "newdata", "Petal.Width")
  expect_refusal(predict(fit), "argument", "newdata")
  expect_refusal(gaussian_fit(airquality), "missing")
  fit <- gaussian_fit(airquality, na.action = na.omit)
  expect_close(fit$covariance, gaussian_fit(na.omit(airquality))$covariance)
  expect_identical(unname(is.na(predict(fit, airquality, na.action = na.exclude))),
                   !complete.cases(airquality))
  expect_match(printed(fit), "111 observations of 6 variables Dropped 42 rows")
})

test_that("a singular covariance is an error that points to shrinkage", {
  x <- measurements(20, 3)
  expect_refusal(gaussian_fit(noise(5, 5)), "singular", "5 rows", "shrink_covariance()")
  expect_refusal(gaussian_fit(cbind(x, one = 0.1)), "singular", "constant in column `one`")
  expect_refusal(gaussian_fit(cbind(x, sum = x[, 1] + x[, 3])), "singular", "`v1`, `v3` and `sum`")
  expect_refusal(gaussian_fit(x, denominator = "n"), "argument", "denominator")
})

test_that("the plot's outer ellipse holds 95%", {
  fit <- gaussian_fit(iris[1:4])
  curve <- drawing(plot(fit, c("Sepal.Length", "Petal.Width")))("C_plotXY")[[1]][[1]]
  pair <- c(1, 4)
  squares <- mahalanobis(cbind(curve$x, curve$y), fit$mean[pair], fit$covariance[pair, pair])
  expect_close(range(squares), rep(qchisq(0.95, 2), 2))
  curve <- drawing(plot(fit, 2))("C_plotXY")[[1]][[1]]
  expect_close(curve$y, dnorm(curve$x, fit$mean[[2]], sqrt(fit$covariance[2, 2])))
  expect_refusal(plot(fit, "height"), "argument", "choices")
})
