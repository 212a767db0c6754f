-- The name is empty where every call is chosen, each as a whole.
SET VARIABLE tool = {name: $name::VARCHAR, type: $type::VARCHAR};
