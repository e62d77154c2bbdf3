interface:
  display_name: "demo-ship"
  short_description: "Take a change from plan to release"
