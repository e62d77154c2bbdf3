# One entry for each id. When an agent is replaced, close its entry and add another.
# lifecycle_status: available, active, idle, blocked, closed, archived, legacy_untracked
persistent_agents:
  - agent_name: prompter
    role: team-prompter
    agent_id: null
    lifecycle_status: available
  - agent_name: implementer
    role: team-implementer
    agent_id: null
    lifecycle_status: available
    owns: []
    current_task: null
event_agents:
  - agent_name: reviewer
    role: team-reviewer
    agent_id: null
    lifecycle_status: available
    trigger: artifact_ready
  - agent_name: security
    role: team-security
    agent_id: null
    lifecycle_status: available
    trigger: artifact_ready
  - agent_name: qa
    role: team-qa
    agent_id: null
    lifecycle_status: available
    trigger: qa_ready
  - agent_name: release
    role: team-release
    agent_id: null
    lifecycle_status: available
    trigger: done
