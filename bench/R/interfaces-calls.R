# The calls that interfaces.R times. In each, `x` is the data in some form and `m()` reads it as a
# matrix. A peer that is not installed is left out. Where no package has the method, the peer is
# its formula in plain R.

every_form <- c("matrix", "integer", "frame", "sparse", "file")

timed <- function(ours, ..., setup = NULL, forms = every_form, sizes = c("tiny", "tall", "wide")) {
  installed <- function(code) {
    names <- all.names(code)
    all(vapply(names[which(names == "::") + 1], requireNamespace, NA, quietly = TRUE))
  }
  list(ours = substitute(ours), peers = Filter(installed, as.list(substitute(c(...)))[-1]),
       setup = substitute(setup), forms = forms, sizes = sizes)
}

centred <- function(x) x - rep(colMeans(x), each = nrow(x))

plain_covariance <- function(x) {
  (crossprod(x) - nrow(x) * tcrossprod(colMeans(x))) / (nrow(x) - 1)
}

leading <- function(x, matrix) if (inherits(x, "Matrix")) x else matrix

with_scores <- function(s) s$u * rep(s$d, each = nrow(s$u))

plain_james_stein <- function(x) {
  means <- colMeans(x)
  noise <- sum(centred(x)^2) / (length(x) - ncol(x)) / nrow(x)
  spread <- means - mean(means)
  means - min(1, (ncol(x) - 3) * noise / sum(spread^2)) * spread
}

plain_distances <- function(fit, x) {
  x <- scale(x, fit$center, FALSE)
  scores <- x %*% fit$rotation
  data.frame(t2 = scores^2 %*% fit$sdev[1:3]^-2, q = rowSums(x^2) - rowSums(scores^2))
}

calls <- list(
  center = timed(center(x), scale(m(), scale = FALSE), Rfast::standardise(m(), scale = FALSE)),
  covariance = timed(covariance(x), plain_covariance(m()), Rfast::cova(m()),
                     if (ncol(x) < 10) cov(m()) else plain_covariance(m())),
  correlation = timed(correlation(x), Rfast::cora(m()),
                      if (ncol(x) < 10) cor(m()) else cov2cor(plain_covariance(m()))),
  moments = timed(moments(x), cov.wt(m())),
  pca = timed(pca(x), prcomp(m()), if (nrow(x) > ncol(x)) princomp(m()) else prcomp(m())),
  `pca, formula` = timed(pca(~., x), prcomp(~., x), forms = "frame"),
  `pca, scaled` = timed(pca(x, scale. = TRUE), prcomp(m(), scale. = TRUE), sizes = "tiny"),
  `pca, k = 2` = timed(
    pca(x, 2),
    if (ncol(x) < 10) prcomp(m(), rank. = 2) else with_scores(local({
      x <- leading(x, m())
      irlba::irlba(x, 2, center = Matrix::colMeans(x))
    })),
    with_scores(local({
      x <- leading(x, m())
      RSpectra::svds(x, 2, opts = list(center = Matrix::colMeans(x), tol = 1e-6))
    }))
  ),
  predict = timed(predict(fit, x), predict(peer, m()), setup = {
    fit <- pca(x, rank. = 3)
    peer <- prcomp(m(), rank. = 3)
  }),
  reconstruct = timed(
    reconstruct(fit), tcrossprod(fit$x, fit$rotation) + rep(fit$center, each = nrow(fit$x)),
    setup = fit <- pca(x, 3), forms = "matrix"
  ),
  summary = timed(summary(fit), summary(peer), forms = "matrix", setup = {
    fit <- pca(x)
    peer <- prcomp(x)
  }),
  explained_variance = timed(explained_variance(fit), factoextra::get_eig(peer), forms = "matrix",
                             setup = {
                               fit <- pca(x)
                               peer <- prcomp(x)
                             }),
  contributions = timed(contributions(fit), factoextra::get_pca_var(peer), forms = "matrix",
                        setup = {
                          fit <- pca(x)
                          peer <- prcomp(x)
                        }),
  distances = timed(distances(fit, x), plain_distances(fit, m()), setup = fit <- pca(x, 3)),
  as_factoextra = timed(as_factoextra(fit), setup = fit <- pca(x, 3), forms = "matrix"),
  spikes = timed(spikes(fit), setup = fit <- pca(x), forms = "matrix"),
  choose_rank = timed(choose_rank(x, "tracy_widom"), svd(centred(m()), 0, 0)),
  gaussian_fit = timed(gaussian_fit(x), chol(cov.wt(m(), method = "ML")$cov),
                       sizes = c("tiny", "tall")),
  `gaussian_fit, predict` = timed(predict(fit, x), mahalanobis(m(), fit$mean, fit$covariance),
                                  setup = fit <- gaussian_fit(x), sizes = c("tiny", "tall")),
  shrink_mean = timed(shrink_mean(x), plain_james_stein(m())),
  shrink_covariance = timed(shrink_covariance(x, "ledoit_wolf"),
                            corpcor::cov.shrink(m(), verbose = FALSE)),
  random_projection = timed(random_projection(x, 4), local({
    x <- leading(x, m())
    map <- matrix(rnorm(4 * ncol(x)), ncol(x)) / 2
    x %*% map - rep(Matrix::colMeans(x) %*% map, each = nrow(x))
  })),
  kernel_pca = timed(kernel_pca(x, 2, gamma = 0.1 / ncol(x)),
                     kernlab::kpca(m(), kpar = list(sigma = 0.1 / ncol(x)), features = 2),
                     sizes = c("tiny", "wide")),
  tsne = timed(tsne(x, perplexity = 10),
               Rtsne::Rtsne(m(), perplexity = 10, max_iter = 750, check_duplicates = FALSE),
               sizes = c("tiny", "wide")),
  pc_regression = timed(pc_regression(V1 ~ ., x, max_k = 5),
                        pls::pcr(V1 ~ ., ncomp = 5, data = x, validation = "CV"), forms = "frame"),
  total_least_squares = timed(total_least_squares(V1 ~ ., x), prcomp(~., x, retx = FALSE),
                              forms = "frame", sizes = c("tiny", "tall"))
)
