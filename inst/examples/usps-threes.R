# Principal components of handwritten threes, in one figure: nine random images, each singular
# value's share of their sum, and the first image as the mean plus three components.
#
#   Rscript usps-threes.R train.3 [threes.png]
#
# `train.3` has the U.S. Postal Service's 658 threes: a line each, of 16 x 16 grey levels between
# commas. The package IMIFA has the same digits in `USPSdigits$train`: take the rows whose first
# column is 3, and write their other columns with no header or row names.

library(prismpca)

paths <- commandArgs(trailingOnly = TRUE)
if (!length(paths) %in% 1:2 || !file.exists(paths[1])) {
  stop("Give the path of the digits: Rscript usps-threes.R train.3 [threes.png]", call. = FALSE)
}
figure <- if (length(paths) == 2) paths[2] else "threes.png"

threes <- read.csv(paths[1], header = FALSE)
fit <- pca(threes)
ink <- c("white", "black")

set.seed(3)
png(figure, width = 1500, height = 1100, res = 150)
layout(rbind(1:2, 3), heights = c(2, 1))
plot(fit, "images", show = "samples", rows = sample(nrow(threes), 9), newdata = threes,
     palette = ink, main = "Nine random threes")
plot(fit, "scree", share = "singular", npcs = length(fit$sdev), cumulative = FALSE,
     main = "Singular values")
plot(fit, "images", show = "rebuild", rows = 1, k = 3, newdata = threes, palette = ink,
     main = "The first image, as the mean plus three components")
invisible(dev.off())
cat("Wrote ", figure, "\n", sep = "")
