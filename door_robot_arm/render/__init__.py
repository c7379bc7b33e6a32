"""Pictures of mechanisms: in a studio, and at work in their scene."""
