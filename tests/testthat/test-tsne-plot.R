map_panels <- function(fit, ...) framed_figure(map_figure, fit, list(...))$panels

test_that("a map is drawn at its places, to scale, and coloured by group", {
  fit <- tsne(iris[1:4], iterations = 60)
  drawn <- drawing(expect_invisible(plot(fit, data = iris, color = "Species", main = "Iris")))
  points <- Filter(function(call) length(call[[1]]$x) == 150L, drawn("C_plotXY"))[[1]]
  expect_equal(cbind(points[[1]]$x, points[[1]]$y), unname(fit$x))
  expect_equal(as.integer(factor(points[[5]], unique(points[[5]]))), as.integer(iris$Species))
  expect_equal(map_panels(fit)[[1]]$asp, 1)
  expect_refusal(plot(fit, colur = 1), "argument", "Did you mean `colour`?")
  expect_refusal(plot(fit, components = 2:3), "argument", "from 1 to 2")
})

test_that("three dimensions are drawn in pairs, and one against the order of the rows", {
  x <- measurements(40, 4)
  fit <- tsne(x, 3, iterations = 60)
  expect_equal(vapply(map_panels(fit), `[[`, "", "ylab"), paste("t-SNE", c(2, 3, 3)))
  expect_equal(map_panels(fit, components = c(3, 1))[[1]]$layers[[1]]$data$x, unname(fit$x[, 3]))

  x[5, 1] <- NA
  for (action in c(na.omit, na.exclude)) {
    fit <- tsne(x, 1, iterations = 60, na.action = action)
    points <- map_panels(fit, colour = 40:1)[[1]]$layers[[1]]$data
    expect_equal(points$y, (1:40)[-5])
    expect_equal(points$value, (40:1)[-5])
  }
})

test_that("autoplot shows the same points", {
  skip_if_not_installed("ggplot2")
  fit <- tsne(iris[1:4], iterations = 60)
  points <- ggplot2::layer_data(ggplot2::autoplot(fit, colour = iris$Species))
  expect_equal(cbind(points$x, points$y), unname(fit$x))
  expect_length(unique(points$colour), 3L)
})
