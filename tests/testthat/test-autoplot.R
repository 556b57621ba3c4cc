skip_if_not_installed("ggplot2")

#' The data of each layer, as ggplot2 draws it
#' @param plot A ggplot.
rendered <- function(plot) {
  drawing(print(plot))
  ggplot2::ggplot_build(plot)$data
}

test_that("autoplot draws the numbers and colours that plot draws", {
  fit <- pca(iris[1:4], 2L, scale. = TRUE)
  plot <- ggplot2::autoplot(fit, data = iris, colour = "Species", main = "Irises")
  points <- Find(function(layer) nrow(layer) == 150L, rendered(plot))
  expect_close(cbind(points$x, points$y), unname(fit$x))
  expect_identical(points$colour, unname(inks[as.integer(iris$Species)]))
  expect_identical(
    unlist(unclass(plot$labels)[c("x", "y", "colour", "title")], use.names = FALSE),
    c("PC1 (73.0%)", "PC2 (22.9%)", "Species", "Irises")
  )
  bars <- rendered(ggplot2::autoplot(fit, "scree"))[[1L]]
  expect_close(bars$ymax, 100 * eigen(cor(iris[1:4]))$values / 4)
})

test_that("every type draws without a warning", {
  fit <- varied_fits()$excluded$fit
  groups <- rep(c("a", "b", NA, "NA"), 10L)
  calls <- list(
    list("scores", components = 1:3, colour = groups, ellipse = TRUE, xlab = "x", labels = TRUE),
    list("scores", colour = c(NA, 2:40), xlim = c(5, -5)), list("loadings", components = 1:3),
    list("loadings", circle = TRUE), list("biplot"), list("distances"), list("lines"),
    list("images", show = "rebuild")
  )
  for (call in calls) expect_silent(rendered(do.call(ggplot2::autoplot, c(list(fit), call))))
  expect_identical(ggplot2::autoplot(pca(covmat = diag(2:1)))$labels$x, "Component")
  expect_refusal(ggplot2::autoplot(fit, frame = TRUE), "argument", "`frame`")
})

test_that("it wins over ggfortify, whose shares are wrong on a truncated fit", {
  skip_if_not_installed("ggfortify")
  fit <- pca(mtcars, 2L, scale. = TRUE)
  fit$sdev <- fit$sdev[1:2]
  expect_identical(ggplot2::autoplot(fit)$labels$x, "PC1 (60.1%)")
  theirs <- suppressWarnings(ggplot2::autoplot(structure(fit, class = "prcomp")))
  expect_match(theirs$labels$x, "71.3")
})

test_that("names stay text", {
  fit <- pca(stats::setNames(food_ratings, hostile_names))
  labels <- unlist(lapply(rendered(ggplot2::autoplot(fit, "biplot")), `[[`, "label"))
  expect_setequal(labels, hostile_names)
})

test_that("ggfortify's own arguments give its plot, with true shares", {
  skip_if_not_installed("ggfortify")
  suppressMessages(loadNamespace("ggfortify"))
  fit <- pca(iris[1:4], 3L, scale. = TRUE, method = "krylov")
  plot <- suppressWarnings(ggplot2::autoplot(
    fit, iris, colour = "Species", loadings = TRUE, frame = TRUE, x = 2, y = 3, scale = 0
  ))
  points <- rendered(plot)[[1L]]
  expect_close(cbind(points$x, points$y), unname(fit$x[, 2:3]))
  expect_identical(c(plot$labels$x, plot$labels$y), c("PC2 (22.9%)", "PC3 (3.7%)"))
  expect_refusal(ggplot2::autoplot(fit, loadings = TRUE, fram = TRUE), "argument", "`fram`")
  expect_refusal(ggplot2::autoplot(fit, x = 4), "argument", "from 1 to 3")
})
