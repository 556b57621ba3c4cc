test_that("formulas give prcomp's result", {
  formulas <- list(~., ~ mpg + wt, ~ . - cyl - hp, ~ log(mpg) + I(wt^2) + hp, ~ mpg * wt,
                   ~ 0 + mpg + wt, ~ poly(hp, 2) + wt, ~ wt + mpg + wt, ~ . - mpg + mpg, ~mpg)
  for (formula in formulas) {
    expect_same_fit(pca(formula, mtcars, scale. = TRUE),
                    signed_prcomp(formula, mtcars, scale. = TRUE), info = format(formula))
  }
})

test_that("a column that the formula removes need not be numbers, nor complete", {
  x <- iris
  x$Species[3L] <- NA
  expect_close(pca(~ . - Species, x)$sdev, prcomp(iris[1:4])$sdev)
  expect_close(pca(~ . - Species + log(Petal.Width), x)$sdev,
               prcomp(cbind(iris[1:4], log(iris$Petal.Width)))$sdev)
})

test_that("data can be piped in, or be a list, a matrix or the formula's environment", {
  expected <- pca(~ mpg + wt, mtcars)
  expect_same_fit(mtcars |> pca(formula = ~ mpg + wt), expected)
  expect_same_fit(pca(data = mtcars, ~ mpg + wt), expected)
  expect_same_fit(pca(~ mpg + wt, as.matrix(mtcars)), expected)
  expect_close(pca(~ mpg + wt, as.list(mtcars))$rotation, expected$rotation)
  expect_close(with(mtcars, pca(~ mpg + wt))$rotation, expected$rotation)
})

test_that("weights and subset are looked up in the data, as by lm()", {
  carb <- "not this one"
  rows <- mtcars$cyl > 4
  expected <- pca(mtcars[rows, c("mpg", "wt")], weights = mtcars$carb[rows])
  expect_same_fit(pca(~ mpg + wt, mtcars, subset = cyl > 4, weights = carb), expected)
  expect_same_fit(mtcars |> pca(formula = ~ mpg + wt, subset = rows, weights = carb), expected)
})

test_that("subset takes positions, repeats, exclusions and names", {
  for (rows in list(c(9, 3, 3, 20, 1), -(1:5), c("Valiant", "Fiat 128", "Volvo 142E"))) {
    expect_close(unname(pca(~ mpg + wt, mtcars, subset = rows)$x),
                 unname(pca(mtcars[rows, c("mpg", "wt")])$x))
  }
  expect_refusal(pca(~ mpg + wt, mtcars, subset = cyl > 99), "shape", "`subset`")
  expect_refusal(pca(~ mpg + wt, mtcars, subset = 30:33), "argument", "`subset`", "32 rows")
})

test_that("a formula follows the option na.action", {
  withr::local_options(na.action = "na.omit")
  expect_same_fit(pca(~., airquality), signed_prcomp(~., airquality))
  expect_same_fit(pca(~., airquality, subset = Month > 5, na.action = na.exclude),
                  signed_prcomp(~., airquality[airquality$Month > 5, ], na.action = na.exclude))
  withr::local_options(na.action = "na.fail")
  expect_refusal(pca(~., airquality), "missing", "`data`", "row 5")
})

test_that("predict() applies the formula again, with what it learnt from the fitted data", {
  for (formula in list(~ log(mpg) + wt, ~ poly(hp, 2) + scale(wt), ~ mpg * wt, ~ . - cyl)) {
    fit <- pca(formula, mtcars)
    expect_close(predict(fit, rev(mtcars[3:5, ])), fit$x[3:5, ], info = format(formula))
    expect_close(predict(fit, mtcars[7L, ]), fit$x[7L, , drop = FALSE], info = format(formula))
  }
})

test_that("a variable that new data lacks is not taken from elsewhere", {
  mpg <- mtcars$mpg
  expect_refusal(predict(pca(~ log(mpg) + wt, mtcars), mtcars["wt"]), "newdata", "`mpg`")
})

test_that("a formula that can't be used is an error that says why", {
  expect_refusal(pca(mpg ~ wt, mtcars), "formula", "response")
  expect_refusal(pca(~ mpg + weight, mtcars), "formula", "weight")
  expect_refusal(pca(~., iris), "type", "`Species`", "~ . - name")
  expect_refusal(pca(~ factor(cyl) + wt, mtcars), "type", "`factor(cyl)`")
  expect_refusal(pca(~1, mtcars), "shape", "no columns")
  expect_refusal(pca(~ log(am) + wt, mtcars), "infinite", "`log(am)`")
  expect_refusal(pca(~., mtcars, observations = "columns"), "argument", "`observations`")
})

test_that("update() fits again with changed arguments", {
  expect_same_fit(update(pca(~ mpg + wt, mtcars), scale. = TRUE),
                  pca(~ mpg + wt, mtcars, scale. = TRUE))
  expect_same_fit(update(pca(mtcars), k = 2L), pca(mtcars, 2L))
})

test_that("a term in parentheses stays one term", {
  expect_close(pca(~ (mpg > 20) + wt, mtcars)$sdev, prcomp(cbind(mtcars$mpg > 20, mtcars$wt))$sdev)
})

test_that("a dot does not lose a column whose name is NA", {
  x <- measurements(9L, 3L)
  colnames(x)[[2L]] <- NA
  expect_close(pca(~., x)$sdev, prcomp(x)$sdev)
})
