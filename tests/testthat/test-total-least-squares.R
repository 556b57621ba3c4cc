#' Coefficients from the last right singular vector of the centred data, with the response first
#' @param z Numeric matrix.
#' @param scale,weights Numeric vectors.
svd_coefficients <- function(z, scale = rep(1, ncol(z)), weights = rep(1, nrow(z))) {
  center <- colSums(weights * z) / sum(weights)
  normal <- svd(sqrt(weights) * scale(z, center, scale))$v[, ncol(z)] / scale
  c(sum(normal * center), -normal[-1L]) / normal[[1L]]
}

test_that("Pearson's 1901 points give his line", {
  x <- c(0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4)
  y <- c(5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5)
  expect_equal(round(coef(total_least_squares(y ~ x)), 3L), c("(Intercept)" = 5.784, x = -0.546))
})

test_that("the plane's normal is the last principal component", {
  data <- regression_frame(80L, 4L)
  z <- cbind(data$y, data$x)
  w <- replace(some_weights(80L), 3L, 0)
  fit <- total_least_squares(y ~ x, data)
  expect_digits(coef(fit), svd_coefficients(z))
  last <- pca(z)$x[, 5L]
  expect_close(residuals(fit, "orthogonal"), last * sign(sum(last * residuals(fit))))
  expect_close(fitted(fit), drop(cbind(1, data$x) %*% coef(fit)))
  expect_close(predict(fit, data), fitted(fit))
  expect_digits(coef(update(fit, scale. = 5:1, weights = w)), svd_coefficients(z, 5:1, w))
  expect_digits(coef(update(fit, scale. = TRUE)), svd_coefficients(z, apply(z, 2L, sd)))
  normal <- svd(z)$v[, 5L]
  expect_digits(coef(total_least_squares(y ~ x - 1, data)), -normal[-1L] / normal[[1L]])
})

test_that("one predictor gives Deming's slope and the major axis, whichever is the response", {
  s <- cov(cars)
  excess <- s[2L, 2L] - 4 * s[1L, 1L]
  deming <- (excess + sqrt(excess^2 + 16 * s[1L, 2L]^2)) / (2 * s[1L, 2L])
  slope <- function(...) coef(total_least_squares(..., data = cars))[[2L]]
  expect_digits(slope(dist ~ speed, scale. = c(2, 1)), deming, 1e-13)
  expect_digits(slope(dist ~ speed, scale. = TRUE), sd(cars$dist) / sd(cars$speed), 1e-13)
  expect_digits(slope(dist ~ speed), 1 / slope(speed ~ dist), 1e-13)
})

test_that("a large offset or an extreme unit costs no accuracy", {
  data <- as.data.frame(counts(50L, 3L))
  fit <- total_least_squares(v1 ~ ., data)
  shifted <- total_least_squares(v1 ~ ., data + 1e12)
  expect_digits(coef(shifted)[-1L], coef(fit)[-1L], 1e-12)
  expect_close(residuals(shifted), residuals(fit))
  for (unit in c(1e150, 1e-150)) {
    other <- total_least_squares(v1 ~ ., data * unit)
    expect_digits(coef(other), coef(fit) * c(unit, 1, 1), 1e-12)
    expect_digits(other$std_error, fit$std_error * c(unit, 1, 1), 1e-11)
  }
  # A variable in a tiny unit takes all the error, so the fit tends to least squares on it.
  small <- total_least_squares(I(v1 * 1e-100) ~ ., data)
  expect_digits(coef(small), coef(lm(v1 ~ ., data)) * 1e-100, 1e-12)
  inverse <- coef(lm(v2 ~ v1 + v3, data))
  small <- total_least_squares(v1 ~ I(v2 * 1e-100) + v3, data)
  expect_digits(coef(small), c(-inverse[[1L]], 1e100, -inverse[[3L]]) / inverse[[2L]], 1e-12)
})

test_that("points on a plane give that plane", {
  data <- transform(mtcars, y = 3 + 2 * wt - hp / 4, flat = 7)
  fit <- total_least_squares(y ~ wt + hp, data)
  expect_digits(coef(fit), c(3, 2, -0.25), 1e-12)
  expect_equal(unname(fit$std_error), c(0, 0, 0))
  expect_equal(unname(coef(total_least_squares(flat ~ wt + hp, data))), c(7, 0, 0))
  two <- data.frame(y = c(1, 5), a = c(1, 3), b = c(1, 1))
  expect_digits(coef(total_least_squares(y ~ a, two)), c(-1, 2))
  expect_digits(coef(total_least_squares(y ~ a + b - 1, two)), c(2, -1))
  expect_match(printed(summary(total_least_squares(y ~ a, two))), "NaN")
})

test_that("a problem with no solution is an error", {
  cross <- data.frame(x = c(-1, 1, 0, 0), y = c(0, 0, -2, 2))
  expect_refusal(total_least_squares(y ~ x, cross), "no_solution", "does not involve the response")
  expect_equal(unname(coef(total_least_squares(x ~ y, cross))), c(0, 0))
  orthogonal <- as.data.frame(random_basis(30L, 3L) %*% diag(c(2, 1, 3)))
  expect_refusal(total_least_squares(V1 ~ . - 1, orthogonal), "no_solution")
  data <- transform(mtcars, both = wt + qsec, far = wt / 3 + 1e9, flat = 0.1)
  expect_refusal(total_least_squares(mpg ~ wt + hp + qsec + both, data), "no_solution",
                 "columns `wt`, `qsec` and `both`")
  expect_refusal(total_least_squares(mpg ~ wt + far, data), "no_solution", "`wt` and `far`")
  expect_refusal(total_least_squares(mpg ~ wt + flat, data), "no_solution", "column `flat`")
  expect_refusal(total_least_squares(mpg ~ flat, data, TRUE), "constant", "`flat`")
})

test_that("a problem with many solutions is an error", {
  circle <- data.frame(x = cospi(1:12 / 6), y = sinpi(1:12 / 6))
  expect_refusal(total_least_squares(y ~ x, circle), "not_unique", "2 directions")
  tied <- as.data.frame(with_spectrum(30L, 4L, c(3, 2, 1, 1)))
  expect_refusal(total_least_squares(V1 ~ ., tied), "not_unique", "2 directions")
  expect_refusal(total_least_squares(I(2 * wt) ~ wt + I(3 * wt), mtcars), "not_unique", "exactly")
  expect_refusal(total_least_squares(y ~ x, list(y = c(1, 1), x = c(2, 2))), "not_unique")
  expect_refusal(total_least_squares(mpg ~ ., mtcars[1:5, ]), "not_unique", "5 rows", "11 coef")
})

test_that("standard errors are Gleser's, and describe the spread of the estimates", {
  truth <- noise(300L, 2L) %*% rbind(c(2, 1), c(0, 1.5)) + 3
  draw <- function(seed) {
    z <- cbind(0.5 + truth %*% c(1, -0.5), truth) + noise(300L, 3L, seed) / 2
    data.frame(y = z[, 1L], x = I(z[, -1L]))
  }
  data <- draw(2L)
  fit <- total_least_squares(y ~ x, data)
  b <- coef(fit)[-1L]
  error <- min(eigen(cov(cbind(data$y, data$x)))$values)
  inverse <- solve(cov(data$x) - error * diag(2L))
  expected <- (1 + sum(b^2)) * error / 297 *
    (inverse + error * inverse %*% solve(diag(2L) + tcrossprod(b)) %*% inverse)
  expect_digits(vcov(fit)[-1L, -1L], expected)
  estimates <- vapply(2:301, function(seed) {
    svd_coefficients(as.matrix(draw(seed)))
  }, numeric(3L))
  expect_digits(fit$std_error, apply(estimates, 1L, sd), 0.2)
  expect_close(rowMeans(confint(fit)), coef(fit))
  expect_digits(update(fit, I(10 * y) ~ ., scale. = c(10, 1, 1))$std_error, 10 * fit$std_error)
})

test_that("confidence intervals use Student's quantiles", {
  fit <- total_least_squares(mpg ~ wt, mtcars[1:5, ])
  expected <- coef(fit)[["wt"]] + c(-1, 1) * qt(0.95, 3) * sqrt(vcov(fit)[2L, 2L])
  expect_close(confint(fit, "wt", 0.9),
               matrix(expected, 1L, dimnames = list("wt", c("5 %", "95 %"))))
  expect_identical(dim(confint(fit)), c(2L, 2L))
  expect_refusal(confint(fit, "hp"), "argument", "`parm`")
})
