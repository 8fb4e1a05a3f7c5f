return {
  controller = "climbing enabled facing grounded sliding tune wall",
}
