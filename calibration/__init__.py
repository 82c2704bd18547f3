"""What is known of one rig: the mat, the lens, the pose, the light and the bricks' real colours."""
