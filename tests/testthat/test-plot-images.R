#' The grey levels, from 0 to 1, of a figure's pictures
#' @param figure A figure.
grey_levels <- function(figure) {
  images <- Filter(function(layer) layer$geom == "image", figure$panels[[1L]]$layers)
  lapply(images, function(image) array(col2rgb(image$raster)[1L, ] / 255, dim(image$raster)))
}

test_that("pixels run along rows or down columns, with dropped constants put back", {
  x <- rbind(0:5, c(0, 2, 1, 5, 3, 4), c(0, 5, 4, 3, 2, 1))
  fit <- pca(x, 1L, scale. = TRUE, constant = "drop")
  for (byrow in c(TRUE, FALSE)) {
    figure <- figure_of(fit, "images", show = "samples", dim = 2:3, byrow = byrow, newdata = x)
    expect_close(grey_levels(figure)[[2L]], matrix(x[2L, ] / 5, 2L, 3L, byrow), 0.01)
  }
  expect_match(figure_of(fit, "images", show = "samples", dim = 2:3)$note, "1 component")
})

test_that("an image is rebuilt as the mean plus its weighted components", {
  fits <- varied_fits()
  for (case in fits[c("full", "leading", "columns", "formula")]) {
    figure <- figure_of(case$fit, "images", show = "rebuild", rows = "r5", k = 2L,
                        newdata = case$data)
    score <- case$fit$x[5L, 2L]
    term <- sprintf("%s %.3g x PC2", if (score < 0) "-" else "+", abs(score))
    expect_identical(layer_of(figure, "text")$label[-4L], c("r5", "Rebuilt", "= Mean", term))
    ends <- range(fits$full$data[5L, ], case$fit$center)
    rebuilt <- reconstruct(case$fit, k = 2L, observations = "rows")[5L, ]
    expected <- pmin(pmax((rebuilt - ends[[1L]]) / diff(ends), 0), 1)
    expect_close(grey_levels(figure)[[2L]], matrix(expected, 3L, byrow = TRUE), 0.01)
  }
})

test_that("images refuse a shape or a row that does not fit", {
  fit <- varied_fits()$excluded$fit
  expect_refusal(plot(pca(mtcars), "images"), "argument", "`dim`", "11 variables")
  expect_refusal(plot(fit, "images", show = "samples", rows = 41L), "argument", "`rows`")
  expect_refusal(plot(fit, "images", show = "samples", rows = 3L), "missing", "`r3`")
  expect_refusal(plot(fit, "images", show = "all"), "argument", "`show`")
  expect_refusal(plot(pca(covmat = diag(4L)), "images"), "fit", "means are unknown")
})

test_that("the example script draws the handwritten threes", {
  digits <- test_data("usps/train.3")
  skip_if_not(capabilities("png"))
  figure <- withr::local_tempfile(fileext = ".png")
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "")
  script <- system.file("examples/usps-threes.R", package = "prismpca")
  output <- system2(file.path(R.home("bin"), "Rscript"), shQuote(c(script, digits, figure)),
                    stdout = TRUE, stderr = TRUE)
  expect_identical(output, paste("Wrote", figure))
  expect_gt(file.size(figure), 20000)
})
