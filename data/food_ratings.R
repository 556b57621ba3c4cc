food_ratings <- data.frame(
  kale = c(10, 7, 2, 3),
  taco_bell = c(1, 2, 9, 6),
  sashimi = c(2, 1, 7, 10),
  pop_tarts = c(7, 10, 3, 2)
)
