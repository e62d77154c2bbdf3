flow "shape" {
  description = "Shape an idea into approved work items"

  step "shape" {
    skill = "shape-work"
    role  = "delegate-design"
    gate {
      expect "shaped" { artifact = "shape" }
    }
  }

  step "breakdown" {
    skill = "shape-work"
    gate {
      expect "slices-defined" { artifact = "slices" }
      expect "go-ahead" { approval = "Are these the right slices to file?" }
      route_back = { shape_gap = "shape" }
    }
  }

  step "file-issues" {
    skill = "shape-work"
    gate {
      expect "work-items-filed" { artifact = "filed" }
    }
  }
}
