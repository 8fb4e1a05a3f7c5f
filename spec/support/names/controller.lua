return {
  controller = "climbing enabled facing go_to grounded route sliding stop tune wall",
}
