test_that("the line plot shows both lines, each with the residuals that it makes small", {
  for (scale in list(c(1, 1), c(3, 1))) {
    fit <- total_least_squares(dist ~ speed, cars, scale, weights = speed)
    ordinary <- lm(dist ~ speed, cars, weights = speed)
    panel <- regression_figure(fit, NULL, list())$panels[[1L]]
    layers <- lapply(panel$layers, `[[`, "data")
    expect_close(layers[[1L]][c("x", "y")], data.frame(x = cars$speed, y = cars$dist))
    lines <- split(layers[[3L]], layers[[3L]]$value)
    expect_close(lines$Orthogonal$y, coef(fit)[[1L]] + coef(fit)[[2L]] * lines$Orthogonal$x)
    expect_close(lines$Ordinary$y, unname(predict(ordinary, list(speed = lines$Ordinary$x))))

    residuals <- split(layers[[2L]], layers[[2L]]$value)
    step <- function(values) values[c(TRUE, FALSE)] - values[c(FALSE, TRUE)]
    expect_close(step(residuals$Ordinary$y), unname(residuals(ordinary)))
    expect_identical(step(residuals$Ordinary$x), double(50L))
    steps <- cbind(step(residuals$Orthogonal$y) / scale[[1L]], step(residuals$Orthogonal$x))
    expect_close(steps, unname(outer(residuals(fit, "orthogonal"), fit$normal)))
    expect_equal(panel$asp, 1 / scale[[1L]])
  }
  flat <- regression_figure(total_least_squares(mpg ~ disp, mtcars), NULL, list(top = 5L))
  expect_null(flat$panels[[1L]]$asp)
  expect_match(flat$note, "Residuals of 5 of 32 points. The axes' scales differ")
})

test_that("the other plots show the fit's numbers", {
  fit <- pc_regression(Ozone ~ ., airquality, folds = airquality$Month, na.action = na.exclude)
  figure <- function(type, ...) regression_figure(fit, type, list(...))
  expect_identical(layer_of(figure(NULL), "points")$y, fit$validation$errors$rmse)
  expect_identical(layer_of(figure(NULL), "rules")$x, fit$k)
  points <- layer_of(figure("fitted", colour = airquality$Month), "points")
  expect_close(points$y, na.omit(airquality)$Ozone)
  expect_close(points$value, na.omit(airquality)$Month)
  expect_identical(layer_of(figure("residuals"), "points")$y, unname(fit$residuals))
  slopes <- summary(fit)$coefficients[-1L, 2L]
  expect_identical(layer_of(figure("coefficients", top = 2L), "bars")$variable,
                   names(sort(-abs(slopes)))[1:2])
  expect_refusal(figure("line"), "fit", "one predictor")
  expect_refusal(figure("fitted", color2 = 1), "argument", "`color2`")
  expect_refusal(plot(pc_regression(mpg ~ ., mtcars, 2L), "validation"), "fit", "not cross-val")
})

test_that("every plot draws in both graphics systems", {
  fits <- list(
    line = total_least_squares(Ozone ~ Wind + offset(Temp), airquality, na.action = na.exclude),
    validation = pc_regression(mpg ~ ., mtcars, folds = 1:32),
    fitted = total_least_squares(mpg ~ wt + qsec, mtcars),
    residuals = pc_regression(Ozone ~ ., airquality, 2L),
    coefficients = pc_regression(mpg ~ wt - 1, mtcars, 1L)
  )
  for (type in names(fits)) {
    titles <- drawing(plot(fits[[type]], type, main = "{title}", col = "red", las = 0L))("C_title")
    expect_identical(titles[[1L]][[1L]], "{title}")
  }
  skip_if_not_installed("ggplot2")
  for (type in names(fits)) {
    built <- ggplot2::ggplot_build(ggplot2::autoplot(fits[[type]], type, main = "{title}"))
    expect_identical(built$plot$labels$title, "{title}")
  }
})

test_that("ticks say where they are, under a large offset", {
  expect_true_ticks <- function(at, labels) {
    shown <- !is.na(at)
    expect_gte(sum(shown), 3L)
    expect_lt(max(abs(as.double(labels[shown]) - at[shown])), 1e-3 * diff(range(at[shown])))
  }
  fits <- lapply(c(1e9, -1e9, 1e12), function(offset) {
    total_least_squares(Petal.Width ~ Petal.Length, iris[3:4] + offset)
  })
  for (fit in fits) for (type in c("line", "fitted")) {
    axes <- drawing(plot(fit, type))("C_axis")
    for (side in 1:2) expect_true_ticks(axes[[side]][[2L]], axes[[side]][[3L]])
  }
  skip_if_not_installed("ggplot2")
  for (fit in fits) {
    panel <- ggplot2::ggplot_build(ggplot2::autoplot(fit))$layout$panel_params[[1L]]
    for (axis in panel[c("x", "y")]) expect_true_ticks(axis$get_breaks(), axis$get_labels())
  }
})
